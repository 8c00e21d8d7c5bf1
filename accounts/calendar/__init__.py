"""The gaming day, its gate, and the house row."""
