from types import SimpleNamespace

from casino.partners.models import Partner, PartnerDay, PartnerPlayer, Transfer
from tests.support.partners import transfer
from tests.support.sql import check_guards, copy, frozen, undeletable

MODELS = (Partner, PartnerPlayer, Transfer, PartnerDay)
PARTNER, PLAYER, TRANSFER, DAY = (model._meta.db_table for model in MODELS)


def test_every_guard_refuses(cast, subtests):
    transfer(cast.partner_player, "in", "5")
    cases = [
        ("one_partner_per_name", copy(PARTNER, name="lower(name)")),
        ("cap_is_not_negative", f"UPDATE {PARTNER} SET daily_cap = -1"),
        ("one_player_per_external_id", copy(PLAYER, user_id=cast.player.pk)),
        ("one_transfer_per_id", copy(TRANSFER, cash_id=0)),
        ("transfer_is_above_zero", copy(TRANSFER, amount=0)),
        ("one_row_per_partner_day", copy(DAY)),
        *frozen(PARTNER, "name_is_fixed", name="'Another'"),
        *frozen(PLAYER, "partner_is_fixed", partner_id=0, user_id=0),
        *frozen(TRANSFER, "no_update", amount=1),
        *undeletable(PARTNER, PLAYER, TRANSFER),
    ]
    check_guards(subtests, SimpleNamespace(get_models=lambda: MODELS), cases)
