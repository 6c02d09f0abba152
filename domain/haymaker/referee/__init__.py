"""Decides commands: given a fight and who asks for what, the records to append, or a refusal."""
