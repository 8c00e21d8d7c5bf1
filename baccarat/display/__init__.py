"""What the pages show, worked out apart from any request: their state, the boards and the limit sign."""
