"""What tenants store, and the background work on it."""
