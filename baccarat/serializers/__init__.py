"""The fields of a round, a bet and a shoe, declared once for the API, the pages and live events."""
