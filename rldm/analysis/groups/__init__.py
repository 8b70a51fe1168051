"""Schools, classes and subgroups: their shares at the targets, and the fairness of items."""
