"""Haymaker's domain: the rules, the log and the dice, with no I/O, clock or randomness.

Internal. Outside programs use `haymaker_client`, the command line and the wire protocol.
"""
