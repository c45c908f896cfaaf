"""The server's pool of background processes, and the jobs that would otherwise hold it up."""
