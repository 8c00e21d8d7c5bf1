from django.utils import translation

from accounts import cashier
from accounts.models import Wallet
from baccarat.models import Table
from baccarat.play import voiding
from baccarat.records import wallet_news
from tests.support import floor


def test_changes_to_a_balance_are_told_in_whole_chinese_sentences(cast):
    round = floor.in_play(cast.studio)
    Table.objects.update(names={"zh-hant": "貴賓廳"})
    floor.bet(cast.player, cast.studio, banker="10")
    cashier.cancel_withdrawal(cast.player, cashier.request_withdrawal(cast.player, 500).pk)
    voiding.void(cast.manager, round.pk, "Misdeal")

    with translation.override("zh-hant"):
        assert wallet_news.since(Wallet.objects.get(pk=cast.player.pk), 0) == [
            "存款 US$1,000.00 已計入您的餘額。",
            "提款 US$5.00 已從您的餘額扣除。",
            "一筆提款被拒絕或已取消，US$5.00 已退回您的餘額。",
            f"「貴賓廳」的牌局（局號 {round.pk}）已作廢，您的餘額增加 US$10.00。",
        ]
