<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<sitemap><loc>http://localhost:9/?map=1</loc></sitemap>
<sitemap><loc>http://localhost:9/?map=2</loc></sitemap>
<sitemap><loc>http://localhost:9/s.php?a=1-b</loc></sitemap>
<sitemap><loc>http://localhost:9/s.php?a=1+b</loc></sitemap>
<sitemap><loc>http://localhost:9/blog/sitemap.xml</loc></sitemap>
</sitemapindex>