"""A suite's report as one HTML page, which needs no other file and no network."""

from sparklight.scenario.page.layout import html_page

__all__ = ["html_page"]
