"""What all pages of the back office are built from."""
