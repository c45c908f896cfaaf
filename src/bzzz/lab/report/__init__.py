"""Works out what a study shows, and presents it as text, JSON and HTML."""
