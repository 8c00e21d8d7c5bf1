"""Cashiers' drawers: a float, the cash that comes and goes, and a count.

A drawer follows the notes and not the books, so cash is entered when it changes hands, whenever its movement is
decided. The lock on a cashier's user row covers their drawers. It comes after the wallet and before the day gate.
"""

from datetime import date

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Sum

from accounts import audit
from accounts.calendar import days
from accounts.calendar.days import Moment
from accounts.core import money, rights
from accounts.core.actions import action
from accounts.core.money import Amount
from accounts.core.refusals import Code, Refusal
from accounts.models import CashMovement, Drawer, DrawerCount, DrawerEntry, DrawerSignOff, User

MAY_OPEN = "accounts.add_drawer"
MAY_COUNT = "accounts.add_drawercount"
MAY_SUPERVISE = "accounts.change_drawer"
OVERTAKEN = "last_entry"
"""The fact that marks a count which cash has overtaken. It gives the entry to count from."""

Kind = DrawerEntry.Kind


@action
def open_drawer(cashier: User, opening_float: int) -> Drawer:
    rights.require(cashier, MAY_OPEN)
    _require_amount("opening_float", opening_float, least=0)
    if current := lock_open(cashier.pk):
        raise already_open(current)
    moment = days.enter()
    drawer = Drawer.objects.create(
        cashier=cashier, opening_float=opening_float, opened_at=moment.now, gaming_day=moment.day
    )
    audit.event(
        moment, cashier, "drawer_opened", drawer, after={"float": money.to_text(opening_float)}
    ).save()
    return drawer


@action
def close(
    staff: User, drawer_id: int, counted: int, note: str = "", *, last_entry: int | None = None
) -> DrawerCount:
    """The first count is final, whatever it is: a refusal would tell the counter what to expect.

    `last_entry` is `last_entry_of` the drawer when counting began. A count that cash has overtaken is refused.
    """
    rights.require(staff, MAY_COUNT)
    _require_amount("counted", counted, least=0)
    note = audit.require_reason(note) if note.strip() else ""
    drawer = _lock(drawer_id)
    if drawer.cashier_id != staff.pk:
        rights.require(staff, MAY_SUPERVISE)
    _require_open(drawer)
    if last_entry not in (None, latest := last_entry_of(drawer)):
        detail = "Cash has gone into or out of this drawer since you began. Count it again."
        raise Refusal(Code.WRONG_STATE, detail, field="counted", facts={OVERTAKEN: latest})
    moment = days.enter()
    count = DrawerCount.objects.create(
        drawer=drawer,
        counted=counted,
        expected=expected_in(drawer),
        note=note,
        counted_by=staff,
        counted_at=moment.now,
        gaming_day=moment.day,
    )
    figures = {name: money.to_text(getattr(count, name)) for name in ("counted", "expected", "difference")}
    after = {"cashier": str(drawer.cashier), **figures}
    audit.event(moment, staff, "drawer_closed", drawer, note, after=after).save()
    return count


@action
def fill(supervisor: User, drawer_id: int, amount: int, reason: str) -> DrawerEntry:
    """Record cash brought from the vault."""
    return _transfer(supervisor, drawer_id, Kind.FILL, amount, reason)


@action
def return_to_vault(supervisor: User, drawer_id: int, amount: int, reason: str) -> DrawerEntry:
    return _transfer(supervisor, drawer_id, Kind.RETURN, amount, reason)


@action
def sign_off(supervisor: User, drawer_id: int, reason: str) -> DrawerSignOff:
    """Record what was found out about a difference."""
    rights.require(supervisor, MAY_SUPERVISE)
    reason, drawer = audit.require_reason(reason), _lock(drawer_id)
    if refusal := obstacle_to_sign_off(supervisor, drawer):
        raise refusal
    moment = days.enter()
    after = {"cashier": str(drawer.cashier), "difference": money.to_text(drawer.count.difference)}
    audit.event(moment, supervisor, "drawer_signed_off", drawer, reason, after=after).save()
    return DrawerSignOff.objects.create(
        count=drawer.count, reason=reason, signed_by=supervisor, signed_at=moment.now, gaming_day=moment.day
    )


def lock_open(cashier_id: int) -> Drawer | None:
    _lock_cashier(cashier_id)
    return open_of(cashier_id)


def enter(drawer: Drawer | None, moment: Moment, kind: DrawerEntry.Kind, cash: CashMovement) -> None:
    """Record a movement's cash in a locked drawer. A cashier who has none can still work."""
    if drawer:
        _add(drawer, moment, drawer.cashier, kind, cash.amount, cash=cash)


def open_of(cashier_id: int) -> Drawer | None:
    latest = latest_of(cashier_id)
    return latest if latest and latest.is_open else None


def latest_of(cashier_id: int) -> Drawer | None:
    return Drawer.objects.filter(cashier=cashier_id).select_related("cashier", "count").last()


def expected_in(drawer: Drawer) -> int:
    return drawer.opening_float + sum(flows_of(drawer).values())


def flows_of(drawer: Drawer) -> dict[str, int]:
    """The sum of each kind of entry, with its sign."""
    return dict.fromkeys(Kind, 0) | dict(drawer.entries.values_list("kind").annotate(Sum("amount")))


def last_entry_of(drawer: Drawer) -> int:
    return drawer.entries.values_list("pk", flat=True).order_by("pk").last() or 0


def seen_by(user: User) -> QuerySet[Drawer]:
    """A cashier sees only their own."""
    is_cashier = user.has_perm(MAY_OPEN) and not user.has_perm(MAY_SUPERVISE)
    return Drawer.objects.filter(cashier=user) if is_cashier else Drawer.objects.all()


def is_blind_to(user: User, drawer: Drawer) -> bool:
    """Nobody is shown what their own drawer should hold until they have counted it."""
    return drawer.cashier_id == user.pk and drawer.is_open


def left_open(today: date) -> Q:
    return Q(count__isnull=True, gaming_day__lt=today)


def to_sign_off() -> Q:
    differing = DrawerCount.objects.exclude(counted=F("expected")).filter(sign_off__isnull=True)
    return Q(pk__in=differing.values("drawer"))


def in_no_drawer() -> Q:
    """Movements whose cash changed hands while the cashier had no drawer open, so that no count checks it."""

    def lacks(kind: DrawerEntry.Kind) -> Q:
        return Q(~Exists(DrawerEntry.objects.filter(cash=OuterRef("pk"), kind=kind)))

    handed_over = Q(handover__done_at__isnull=False)
    taken = Q(kind=CashMovement.Kind.DEPOSIT) & (lacks(Kind.DEPOSIT) | handed_over & lacks(Kind.HAND_BACK))
    paid = Q(kind=CashMovement.Kind.WITHDRAWAL, status=CashMovement.Status.DONE)
    paid &= (Q(handover__isnull=True) | handed_over) & lacks(Kind.PAY_OUT)
    return Q(tender=CashMovement.Tender.CASH, is_test=False) & (taken | paid)


def count_in_no_drawer(today: date) -> int:
    """Those taken up today, and those handed over today, whenever they were approved or declined."""
    unchecked = CashMovement.objects.filter(in_no_drawer()).values("pk")
    # `desk_day` has no index, but these days have.
    recent = Q(requested_day=today) | Q(decided_day=today)
    handed_over = unchecked.filter(handover__done_at__gte=days.start_of(today))
    return unchecked.filter(recent, desk_day=today).union(handed_over).count()


def already_open(drawer: Drawer) -> Refusal:
    detail = "You already have drawer {number} open. Count and close it first."
    return Refusal(Code.WRONG_STATE, detail, number=drawer.pk)


def already_closed(drawer: Drawer) -> Refusal | None:
    if drawer.is_open:
        return None
    detail, count = "Drawer {number} was already counted and closed by {who} at {when}.", drawer.count
    return Refusal(Code.WRONG_STATE, detail, number=drawer.pk, who=count.counted_by, when=count.counted_at)


def obstacle_to_transfer(supervisor: User, drawer: Drawer) -> Refusal | None:
    return already_closed(drawer) or _own_drawer(supervisor, drawer)


def obstacle_to_sign_off(supervisor: User, drawer: Drawer) -> Refusal | None:
    if drawer.is_open or not drawer.count.difference:
        return Refusal(Code.WRONG_STATE, "Drawer {number} has no difference to sign off.", number=drawer.pk)
    if done := getattr(drawer.count, "sign_off", None):
        detail = "That was already signed off by {who} at {when}."
        return Refusal(Code.WRONG_STATE, detail, who=done.signed_by, when=done.signed_at)
    return _own_drawer(supervisor, drawer)


def _own_drawer(supervisor: User, drawer: Drawer) -> Refusal | None:
    """An administrator can both keep a drawer and supervise, and could otherwise explain away their own shortage."""
    if drawer.cashier_id == supervisor.pk:
        return Refusal(Code.OWN_REQUEST, "Someone else must do this for your own drawer.")
    return None


def _transfer(
    supervisor: User, drawer_id: int, kind: DrawerEntry.Kind, amount: int, reason: str
) -> DrawerEntry:
    rights.require(supervisor, MAY_SUPERVISE)
    _require_amount("amount", amount, least=1)
    reason, drawer = audit.require_reason(reason), _lock(drawer_id)
    if refusal := obstacle_to_transfer(supervisor, drawer):
        raise refusal
    if kind == Kind.RETURN and amount > (held := expected_in(drawer)):
        detail = "The drawer should hold only {amount}."
        raise Refusal(Code.INSUFFICIENT_FUNDS, detail, field="amount", amount=Amount(held))
    moment = days.enter()
    what = "drawer_filled" if kind == Kind.FILL else "drawer_cash_returned"
    after = {"cashier": str(drawer.cashier), "amount": money.to_text(amount)}
    audit.event(moment, supervisor, what, drawer, reason, after=after).save()
    return _add(drawer, moment, supervisor, kind, amount, reason=reason)


def _add(
    drawer: Drawer,
    moment: Moment,
    staff: User,
    kind: DrawerEntry.Kind,
    amount: int,
    *,
    cash: CashMovement | None = None,
    reason: str = "",
) -> DrawerEntry:
    return DrawerEntry.objects.create(
        drawer=drawer,
        kind=kind,
        amount=amount if kind in (Kind.DEPOSIT, Kind.FILL) else -amount,
        cash=cash,
        reason=reason,
        recorded_by=staff,
        recorded_at=moment.now,
        gaming_day=moment.day,
    )


def _lock_cashier(cashier_id: int) -> None:
    User.objects.select_for_update(no_key=True).values_list("pk").get(pk=cashier_id)


def _lock(drawer_id: int) -> Drawer:
    """Its count is read on first use, which is after the lock."""
    drawer = Drawer.objects.filter(pk=drawer_id).select_related("cashier").first()
    if drawer is None:
        raise Refusal(Code.NOT_FOUND, "There is no such drawer.")
    _lock_cashier(drawer.cashier_id)
    return drawer


def _require_open(drawer: Drawer) -> None:
    if refusal := already_closed(drawer):
        raise refusal


def _require_amount(field: str, amount: int, *, least: int) -> None:
    if not least <= amount <= money.MAX_AMOUNT:
        detail, most = "Give an amount from {least} to {most}.", Amount(money.MAX_AMOUNT)
        raise Refusal(Code.INVALID_AMOUNT, detail, field=field, least=Amount(least), most=most)
