"""The game on the floor: tables, shoes, rounds, bets and sessions."""

from accounts.core.aliases import install
from baccarat.aliases import MOVED

install(MOVED)
