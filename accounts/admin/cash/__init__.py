"""The cash desk: its forms, queue, receipts and drawers."""

from accounts.admin.cash import drawers
from accounts.admin.cash.movements import PLAYER
from accounts.admin.cash.starting import Adjust, Deposit, PayOut

__all__ = ["PLAYER", "Adjust", "Deposit", "PayOut", "drawers"]
