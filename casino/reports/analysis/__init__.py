"""Read-only SQL views for analysis tools, in a schema of their own."""
