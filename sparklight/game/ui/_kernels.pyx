"""The compiled parts of the UI: its rows, and the sprites of its glyphs."""

include "rows.pxi"
include "glyphs.pxi"
