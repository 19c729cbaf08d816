"""Read and write every format of sitemap, follow indexes, and recognise the files we wrote."""
