"""Meshes as engineers have them: refined, sliding, overlapping, thin and high-order."""
