"""Holds the server and command line. Their routes, frames and flags are public; the code is not."""
