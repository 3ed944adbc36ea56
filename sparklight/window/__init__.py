"""Plays a game in a window. glfw and OpenGL load only when one opens."""

from sparklight.window.launch import play

__all__ = ["play"]
