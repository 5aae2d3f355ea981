"""Writes the files, the state and the report."""
