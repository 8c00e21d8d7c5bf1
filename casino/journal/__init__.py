"""The books as an accounting system takes them: a few balanced entries for each gaming day."""
