project = "Tea"
html_baseurl = "https://example.com/"
extensions = ["sphinx_sitemap_ssg"]
