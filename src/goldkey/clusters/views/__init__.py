"""How a cluster evaluation is shown: as text, as a plot and as a page."""
