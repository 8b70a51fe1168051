"""What outlasts one run of a page: the open course, its saving, and long work."""
