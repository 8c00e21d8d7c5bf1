"""How often someone may do a thing that costs them nothing, but adds rows that are kept for ever.

Each is far above real use. One that is spent inside an action is given back if the action rolls back, and a repeat
with an idempotency key spends nothing. Spend it after the day gate, as the last lock.
"""

import math
from datetime import timedelta

from accounts.core.rates import buckets
from accounts.core.rates.buckets import Bucket
from accounts.core.refusals import Code, Refusal

_DAY = int(timedelta(days=1).total_seconds())

UNPLAYED_SHOES = Bucket("unplayed shoes", 500, _DAY)
BETS_TAKEN_BACK = Bucket("bets taken back", 5000, _DAY)
CANCELLED_WITHDRAWALS = Bucket("cancelled withdrawals", 50, _DAY)
LOOSENINGS = Bucket("loosenings", 200, _DAY)
REPEATED_BREAKS = Bucket("repeated breaks", 50, _DAY)
NEW_TOKENS = Bucket("new tokens", 100, _DAY)
DATA_DOWNLOADS = Bucket("data downloads", 10, _DAY)
SIGN_UPS = Bucket("sign-ups", 200, _DAY)
# These two refuse nothing. They only thin the audit log out.
LOGGED_TIGHTENINGS = Bucket("logged tightenings", 500, _DAY)
LOGGED_FAILED_LOGINS = Bucket("logged failed logins", 500, _DAY)

_SPENT = {
    UNPLAYED_SHOES.name: "You have left too many shoes without playing. Try again in {minutes} min.",
    BETS_TAKEN_BACK.name: "You have taken back too many bets, so these stand. You can do it again in {minutes} min.",
    CANCELLED_WITHDRAWALS.name: (
        "You have cancelled too many withdrawals, so this one stands. Try again in {minutes} min."
    ),
    LOOSENINGS.name: "You have eased your limits or reality check too often. Try again in {minutes} min.",
    REPEATED_BREAKS.name: "Your break is on already. Choose a longer one, or try again in {minutes} min.",
    NEW_TOKENS.name: "You have made too many tokens. Try again in {minutes} min.",
    DATA_DOWNLOADS.name: "You have downloaded your data too often. Try again in {minutes} min.",
    SIGN_UPS.name: "Too many accounts have been opened from your network. Try again in {minutes} min.",
}


def spend(who: buckets.Who, allowance: Bucket, count: int = 1) -> None:
    """Refuses unless the allowance has room for all `count`."""
    if not all(buckets.admit_all([buckets.of(who, allowance)] * count)):
        seconds = allowance.wait * count
        facts = {"retry_after": seconds}
        raise Refusal(Code.TOO_OFTEN, _SPENT[allowance.name], facts=facts, minutes=math.ceil(seconds / 60))
