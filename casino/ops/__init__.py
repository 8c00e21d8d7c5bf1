"""Running the casino: the data folder, the launcher, backups and the database backend."""
