"""How a chat model checks an answer claim by claim."""
