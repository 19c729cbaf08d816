"""Read and write every format of sitemap, follow indexes, and know our own files."""
