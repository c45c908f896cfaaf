"""`easy`: rules of thumb, with no search."""
