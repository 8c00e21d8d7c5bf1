"""Mail that a job sends, so that no transaction waits for a mail server."""
