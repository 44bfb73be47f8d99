"""Corpus building and everything that needs PyTorch."""
