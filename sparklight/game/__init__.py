"""What games are made of beyond physics. Each package declares a `Feature` in its `layouts`."""
