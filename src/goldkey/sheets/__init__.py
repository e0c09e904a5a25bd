"""What rankings and clusters share about marks: the sheet that holds them, and their agreement."""
