"""Reads fighters from rows and columns, in CSV or a workbook."""
