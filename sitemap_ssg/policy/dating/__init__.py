"""Each listed page's `lastmod`: true, or absent. Start reading at `table.py`."""
