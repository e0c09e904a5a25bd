SIZE = 500
"""About an hour or two of marking, which gives the precision of the top 100 to about ±0.06."""
SEED = 0
