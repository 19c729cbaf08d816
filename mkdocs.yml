site_name: sitemap-ssg
site_url: !ENV [SITE_URL, "https://example.com/sitemap-ssg/"]
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.sections, content.code.copy]
plugins: [search, sitemap]
markdown_extensions: [pymdownx.superfences]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Use:
      - mkdocs.md
      - pelican.md
      - folders.md
      - crawling.md
      - lists.md
      - checking.md
      - recipes.md
      - library.md
  - Understand:
      - pages.md
      - dates.md
      - replacing.md
      - hosting.md
      - output.md
      - configuration.md
  - Look up:
      - reference/commands.md
      - reference/settings.md
      - reference/findings.md
      - limits.md
      - performance.md
      - architecture.md
