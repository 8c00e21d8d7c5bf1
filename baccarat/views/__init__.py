"""The game's pages: the lobby, the tables, the dealer's console, history and shoes."""
