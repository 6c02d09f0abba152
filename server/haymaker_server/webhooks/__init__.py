"""Tells a chat room or another program each time that a fight passes to someone else."""
