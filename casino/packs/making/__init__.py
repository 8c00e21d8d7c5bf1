"""Writing the files of a pack, from one snapshot of the database."""
