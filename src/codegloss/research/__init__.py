"""The five summarizers that ICSER was tested on. They need PyTorch."""
