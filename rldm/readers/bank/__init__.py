"""From a grid to an item bank."""
