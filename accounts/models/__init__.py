from accounts.models.branding import Brand, LogoImage, Terms, TermsAcceptance
from accounts.models.buckets import BucketLevel
from accounts.models.cache import CacheEntry
from accounts.models.cash import Approval, CashMovement, Handover
from accounts.models.drawers import Drawer, DrawerCount, DrawerEntry, DrawerSignOff
from accounts.models.house import ClosedDay, House
from accounts.models.imports import ImportUpload, OpeningBalance, PlayerImport
from accounts.models.ledger import Entry, Wallet
from accounts.models.mail import OutgoingMail
from accounts.models.metrics import MetricTotal
from accounts.models.people import Role, User
from accounts.models.players import HashKey, PlayerNote, PlayerRecord, SignIn, Tier
from accounts.models.protection import Limit, PlayerDay
from accounts.models.reconciliations import Reconciliation
from accounts.models.records import AuditEvent, Operation
from accounts.models.tokens import ApiToken, ApiUsage

Tally = MetricTotal  # Its released name.

__all__ = [
    "ApiToken",
    "ApiUsage",
    "Approval",
    "AuditEvent",
    "Brand",
    "BucketLevel",
    "CacheEntry",
    "CashMovement",
    "ClosedDay",
    "Drawer",
    "DrawerCount",
    "DrawerEntry",
    "DrawerSignOff",
    "Entry",
    "Handover",
    "HashKey",
    "House",
    "ImportUpload",
    "Limit",
    "LogoImage",
    "MetricTotal",
    "OpeningBalance",
    "Operation",
    "OutgoingMail",
    "PlayerDay",
    "PlayerImport",
    "PlayerNote",
    "PlayerRecord",
    "Reconciliation",
    "Role",
    "SignIn",
    "Tally",
    "Terms",
    "TermsAcceptance",
    "Tier",
    "User",
    "Wallet",
]
