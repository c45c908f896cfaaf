"""Studies games that were already played: records, and the finished tables of a server."""
