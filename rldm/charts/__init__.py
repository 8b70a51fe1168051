"""Figures: Plotly for the dashboard, pygal for reports, and the data behind both."""
