"""The Haymaker server and command line. Internal: its routes, frames and flags are public."""
