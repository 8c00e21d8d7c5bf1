"""`casino up`, and its private PostgreSQL."""
