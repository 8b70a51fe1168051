"""Changes to a course. Each returns a new value."""
