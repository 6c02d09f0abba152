"""Holds the application, its WebSocket and its HTTP routes, which decide nothing about a fight."""
