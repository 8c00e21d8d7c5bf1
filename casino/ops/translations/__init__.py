"""Collects the text to translate and compiles the catalogues, with Babel in place of gettext's programs."""
