"""Documents. One frozen report model feeds the PDF, the HTML and the dashboard."""
