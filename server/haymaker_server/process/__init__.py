"""Runs the server as a process: its web server, supervisor and logging."""
