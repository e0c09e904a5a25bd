"""Reading labels and gold topics."""
