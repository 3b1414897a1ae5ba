"""Every kind of judge."""
