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
  - ci-dates.md
  - missing-page.md
  - lost-urls.md
  - moving.md
  - Your kind of site:
      - mkdocs.md
      - pelican.md
      - sphinx.md
      - folders.md
      - crawling.md
      - lists.md
  - More jobs:
      - configuration.md
      - checking.md
      - redirects.md
      - recipes.md
      - action.md
      - notifying.md
      - page-dates.md
      - llms.md
      - library.md
  - How it works:
      - pages.md
      - dates.md
      - replacing.md
      - hosting.md
      - output.md
  - Reference:
      - reference/commands.md
      - reference/settings.md
      - reference/findings.md
      - Python API: reference/api.md
      - reference/selection.md
      - reference/dating.md
      - reference/checks.md
      - reference/comparing.md
      - reference/redirect-rules.md
      - reference/files.md
      - limits.md
      - platforms.md
      - performance.md
      - architecture.md
