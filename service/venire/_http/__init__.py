"""The HTTP shell. Handlers decode, call once and return."""
