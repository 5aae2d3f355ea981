"""Curvature, and surfaces that move."""
