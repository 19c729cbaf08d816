import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

project = "Tides"
html_baseurl = "https://example.com/"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.viewcode"]
