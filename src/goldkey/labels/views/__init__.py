"""A label evaluation as text, plot and page."""
