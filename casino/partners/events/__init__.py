"""What a partner is told: the form of each event, and the ordered feed."""
