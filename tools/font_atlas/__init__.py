"""Draws the built-in font. Run `python -m font_atlas DejaVuSans.ttf` in `tools/`, with fonttools installed."""
