site_name: Loom
site_url: https://example.com/
theme:
  name: material
  font: false
markdown_extensions:
  - pymdownx.snippets:
      check_paths: true
extra:
  version:
    provider: mike
