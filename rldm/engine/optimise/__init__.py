"""Estimating parameters: EM for the paper's family, variational Bayes for the ladder."""
