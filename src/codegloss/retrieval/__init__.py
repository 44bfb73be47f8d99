"""One index of a project's functions."""
