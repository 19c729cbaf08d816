"""From a page's bytes to facts, with no decisions."""
