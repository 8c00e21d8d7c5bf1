"""Who someone is: users, a player's standing, signing up and in, tokens and two-factor login."""
