"""Opening files, reading tables, finding their columns, and writing them."""
