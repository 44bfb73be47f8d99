"""Train the five summarizers, and repeat ICSER's study on them."""
