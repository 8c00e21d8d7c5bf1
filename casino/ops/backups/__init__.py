"""One file with the database and the report files, made during play and restored whole or not at all."""
