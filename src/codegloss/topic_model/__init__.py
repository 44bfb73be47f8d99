"""Topics learnt from comments, and the models that predict them from code. Nothing here needs PyTorch."""
