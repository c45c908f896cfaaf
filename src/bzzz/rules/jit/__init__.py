"""Marks functions for Numba, compiles them, and keeps their code on disk."""
