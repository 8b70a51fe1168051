"""From a file's bytes to a grid of text, and from the grid to a bank or responses."""
