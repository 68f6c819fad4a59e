"""Reports to hand on: Markdown for a pull request, and one HTML page."""
