"""Who someone is: users, blocked and test players, signing up and in, tokens and two-factor login."""
