"""Fine-tune the sentence encoder that `search` uses."""
