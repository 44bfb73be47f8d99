"""Files in, Function records out. Nothing here imports or runs the code it reads."""
