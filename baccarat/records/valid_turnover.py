"""Valid turnover, for every report: the stakes that were truly at risk.

Pushed stakes are left out first. Of what one player then has on Banker and on Player in a round, only the difference
counts, and it is put on the bets of the larger side.

`VALID_STAKE` is a column for a query on `(DATED_BETS) dated`. Multiply it by `sign`, like the other figures. It is a
window function, so the query may leave out days, rounds or players, but no spots, and sums belong in an outer query.
"""

# One player's bets on one version of a round's cards. Other windows that use it share this one's sort.
PLAYERS_ROUND = "dated.round_id, dated.day, dated.cause, dated.sign, dated.version_id, dated.player_id"
_TOGETHER = f"{PLAYERS_ROUND}, dated.is_test"
_SIDE = "CASE dated.spot WHEN 'banker' THEN 1 WHEN 'player' THEN -1 ELSE 0 END"
_LEAN = f"sum({_SIDE} * dated.stake) FILTER (WHERE dated.result <> 'push') OVER (PARTITION BY {_TOGETHER})"
_SO_FAR = f"sum(dated.stake) OVER (PARTITION BY {_TOGETHER}, dated.spot ORDER BY dated.bet_id)"

VALID_STAKE = f"""CASE
    WHEN dated.result = 'push' THEN 0
    WHEN dated.spot NOT IN ('banker', 'player') THEN dated.stake
    ELSE greatest(0, least(dated.stake, {_SIDE} * {_LEAN} - {_SO_FAR} + dated.stake))::bigint
END"""
