"""What a study shows: its findings, and its text, JSON and HTML."""
