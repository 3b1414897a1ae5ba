"""The JSON that callers send and receive. A name in here is a promise."""
