"""A live site, page by page."""
