"""The two-stage method: draft, find the code behind each word, revise."""
