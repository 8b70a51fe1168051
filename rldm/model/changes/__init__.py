"""Changes to a test. Each returns a new value."""
