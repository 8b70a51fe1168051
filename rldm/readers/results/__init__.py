"""From a grid to responses."""
