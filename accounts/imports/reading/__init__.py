"""From a file of players to checked rows. Nothing here uses the database."""
