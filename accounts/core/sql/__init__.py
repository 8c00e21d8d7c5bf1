"""Talking to PostgreSQL without the ORM, and coping when it or a client stops answering."""
