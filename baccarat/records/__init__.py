"""Reading what was played: history, boards and totals. Nothing here writes."""
