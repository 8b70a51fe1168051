"""Launching and hosting the dashboard."""
