"""Playing the games of a study on threads, processes or a cluster, and adding up their results."""
