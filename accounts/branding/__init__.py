"""The house's name, logo, colour, contact, helpline and terms, which an administrator sets."""
