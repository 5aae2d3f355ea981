"""Finds the velocity, and runs Gyre's filters on it."""
