"""The pages on screen, and the tools that draw on them."""
