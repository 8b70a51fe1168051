"""The Learner page."""
