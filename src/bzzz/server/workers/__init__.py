"""The server's background work: its queues, and the jobs that would otherwise hold it up."""
