"""Checks dice from the log alone, with no rules. The client and the audit both run these."""
