"""Token ids in; text, probabilities and attention out."""
