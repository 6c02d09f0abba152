"""The application, its WebSocket and its HTTP routes. They make no decision about a fight."""
