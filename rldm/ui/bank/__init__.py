"""The Item bank page."""
