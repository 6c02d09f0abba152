"""Carries out what the server is asked to do, however the request arrives."""
