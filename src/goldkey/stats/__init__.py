"""The tie-aware sweep, intervals and paired tests that every feature uses."""
