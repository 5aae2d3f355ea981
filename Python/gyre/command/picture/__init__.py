"""Composes the scene, and draws it."""
