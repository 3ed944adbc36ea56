"""Keys, the mouse and gamepads, as actions."""
