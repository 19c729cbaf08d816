"""Read facts from a page's bytes. Nothing here decides whether a page is listed."""
