"""What the commands do, as Python calls that return typed records."""
