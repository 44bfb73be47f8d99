"""Read, render, insert and check doc comments."""
