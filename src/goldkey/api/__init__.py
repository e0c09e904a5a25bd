"""One module a task: read its input, call the cores, return a frozen result."""
