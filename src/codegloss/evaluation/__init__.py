"""Data sets, metrics and statistics."""
