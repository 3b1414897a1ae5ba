"""Chat models as judges: prompts, replies, and hosted or local models."""
