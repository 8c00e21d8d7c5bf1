from django.apps import AppConfig


class BaccaratConfig(AppConfig):
    name = "baccarat"

    def ready(self) -> None:
        """Tell the accounts app, which imports no game, about voids and bets, and hear of its changes."""
        from accounts.branding import editing
        from accounts.controls import approvals, switches
        from accounts.ledger import game
        from baccarat.play import voiding
        from baccarat.records import bet_descriptions, player_totals
        from baccarat.tables import refreshing

        approvals.register(voiding.APPROVAL_KIND, voiding.decide)
        game.register(game.Game("baccarat.bet", bet_descriptions.describe, player_totals.has_open_stakes))
        switches.changed.connect(refreshing.announce_all)
        editing.changed.connect(refreshing.announce_all)
