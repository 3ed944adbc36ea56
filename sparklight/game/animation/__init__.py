"""Sprite clips, tweens, timers and cameras."""
