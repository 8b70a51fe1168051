"""Saved work: the .rldm format, and the folder that holds a user's courses."""
