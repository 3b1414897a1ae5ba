"""Adapters for other tools. Each module imports only its own tool."""
