"""A ranking evaluation as text, plot and page."""
