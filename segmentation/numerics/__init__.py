"""Arithmetic on plain arrays: weighted statistics, distances and the compiled kernels."""
