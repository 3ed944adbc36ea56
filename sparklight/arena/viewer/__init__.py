"""Shows a match's replay as text, in a window or as a video. Nothing here can reach a match that is being played."""
