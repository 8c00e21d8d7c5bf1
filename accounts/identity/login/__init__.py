"""How django-allauth is fitted to the casino. docs/players/accounts.md has the rules."""
