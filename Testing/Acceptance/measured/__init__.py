"""Masks and holes, GyreCleanVectors and GyrePIVReader."""
