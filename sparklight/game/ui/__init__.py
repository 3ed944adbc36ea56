"""Text, and the tree of boxes, images and buttons over the picture."""
