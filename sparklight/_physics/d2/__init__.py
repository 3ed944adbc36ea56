"""Physics in two dimensions."""
