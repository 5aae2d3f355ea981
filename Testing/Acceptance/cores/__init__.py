"""GyreVortexCores against exact solutions and real flows."""
