title: Harbour Bakery
url: https://example.com
timezone: UTC
plugins: [jekyll-seo-tag, jekyll-sitemap]
collections:
  recipes:
    output: true
defaults:
  - scope: {path: ""}
    values: {layout: default}
