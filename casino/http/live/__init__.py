"""Server-sent events. Streams live on the event loop, and hold neither a thread nor a database connection."""
