"""The scripts in Examples, against exact values."""
