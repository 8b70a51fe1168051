"""What outlasts one run of a page: the open test, its saving, and long work."""
