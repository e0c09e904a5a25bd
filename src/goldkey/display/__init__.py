"""What every command and result shares: terminal text, pages and plot style."""
