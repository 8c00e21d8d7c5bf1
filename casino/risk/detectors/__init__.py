"""One module for each kind of alert. A detector reads and returns findings, and writes nothing."""
