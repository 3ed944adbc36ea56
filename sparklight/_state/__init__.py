"""All that can affect the future, as self-describing regions of plain rows."""
