"""A shared round's life from opening to settling, and announcing each change."""
