<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://example.com/</loc></url>
  <url><loc>https://example.com/guide/</loc></url>
  <url><loc>https://example.com/guide/install/</loc></url>
  <url><loc>https://example.com/search.html</loc></url>
</urlset>
