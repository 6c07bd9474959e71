"""Turns plain Python into cached machine code. Only this package imports Numba."""
