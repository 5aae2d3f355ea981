"""GyreGradient against exact solutions, numpy and OpenFOAM."""
