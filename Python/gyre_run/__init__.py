"""`./gyre run` and `./gyre gui`: from a CFD file to its features and a picture.

opening -> velocity -> features -> picture -> files, report. `pipeline.py` joins them, and lists the steps
that a new filter joins.
"""
