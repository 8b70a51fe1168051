"""Learners' posteriors under given parameters: on a grid, over classes, or by sampling."""
