"""Tests for `mpirun pvbatch --symmetric`. Each finishes its collective calls before it asserts."""
