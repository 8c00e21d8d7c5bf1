"""How django-allauth is fitted to the casino. docs/accounts.md has the rules."""
