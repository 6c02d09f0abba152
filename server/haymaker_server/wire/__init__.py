"""Defines the frames of the protocol, their two encodings, and their schemas."""
