"""Tests of the filters that compute in single precision."""
