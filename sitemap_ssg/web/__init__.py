"""HTTP, and what a site asks of search engines."""
