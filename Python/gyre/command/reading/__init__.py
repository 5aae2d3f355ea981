"""Opens a file or a case."""
