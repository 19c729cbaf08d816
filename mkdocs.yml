site_name: sitemap-ssg
site_url: !ENV [SITE_URL, "https://example.com/sitemap-ssg/"]
theme:
  name: material
  font: false
  features: [navigation.instant, navigation.sections, content.code.copy]
plugins:
  - search:
      separator: '[\s_-]+'  # So that --base-url and base_url find each other.
  - sitemap
markdown_extensions: [pymdownx.superfences]
extra_javascript: [reference/search.js]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Use:
      - mkdocs.md
      - pelican.md
      - sphinx.md
      - folders.md
      - crawling.md
      - lists.md
      - llms.md
      - checking.md
      - lost-urls.md
      - page-dates.md
      - redirects.md
      - recipes.md
      - action.md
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
      - Python API: reference/api.md
      - limits.md
      - performance.md
      - architecture.md
