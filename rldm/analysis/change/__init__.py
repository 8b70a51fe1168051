"""Change over a course, claimed only where the answers show it."""
