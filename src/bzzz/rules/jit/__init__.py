"""Compiling with Numba: marking functions, compiling them, and the cache on disk."""
