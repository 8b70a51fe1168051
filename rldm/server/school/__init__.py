"""A school server: its settings, sign-in, gate and record."""
