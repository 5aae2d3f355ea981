"""Kinds of boundary, from settings, from OpenFOAM cases and from geometry."""
