"""The database. Each function takes a connection and blocks; `Database` runs it in a thread."""
