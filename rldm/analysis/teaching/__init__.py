"""What may be said of learners and cohorts, and what to teach next."""
