"""What staff do to a table while people play at it."""

from accounts.controls import approvals
from baccarat import tables
from baccarat.models import Shoe, Table
from baccarat.play import voiding


def void(cast, round):
    """Void a round that has been dealt, which takes two managers."""
    _, approval = voiding.void(cast.manager, round.pk, "Malfunction")
    approvals.approve(cast.second_manager, approval.pk)


def rename(cast, table, slug):
    table = Table.objects.get(pk=table.pk)
    table.slug = slug
    tables.configure(cast.manager, table, table.rule_set.terms)


def call_last_round(shoe):
    """Make the shoe's next round its last, which saves dealing down to the cut card."""
    shoe = Shoe.objects.get(pk=shoe.pk)
    Shoe.objects.filter(pk=shoe.pk).update(final_round=shoe.next_number)
