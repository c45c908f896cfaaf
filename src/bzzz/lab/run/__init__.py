"""Plays the games of a study on threads, processes or a cluster, and adds up their results."""
