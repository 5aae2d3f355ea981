"""Tests of the Poisson solver, the filters that use it, and the Himeno benchmark."""
