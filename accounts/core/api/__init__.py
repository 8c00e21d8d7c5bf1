"""What every API route shares: refusals, idempotency, paging, the rate limit and the schema."""
