"""Reads the files in which people record play, for `casino replay`. What is in doubt is refused."""
