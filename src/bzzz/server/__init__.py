"""The HTTP and WebSocket layer, and the client that it serves."""
