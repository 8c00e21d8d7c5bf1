"""People and their money. Knows no game."""

from accounts.aliases import MOVED
from accounts.core.aliases import install

install(MOVED)
