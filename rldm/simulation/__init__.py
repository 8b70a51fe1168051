"""Invented worlds with a known truth, the best score possible in one, and the paper's study."""
