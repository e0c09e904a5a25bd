"""`goldkey sample`: drawing the items to mark, and writing their sheet."""
