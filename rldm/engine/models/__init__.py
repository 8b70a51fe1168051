"""What is assumed of items and of learners: the ladder, and the paper's family of models."""
