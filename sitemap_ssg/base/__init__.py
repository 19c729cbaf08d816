"""What every layer uses: URLs, dates, data files and messages."""
