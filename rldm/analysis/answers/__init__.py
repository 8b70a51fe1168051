"""What the answers show without a model, and before any tag."""
