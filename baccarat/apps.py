from django.apps import AppConfig


class BaccaratConfig(AppConfig):
    name = "baccarat"

    def ready(self) -> None:
        """Tell the accounts app, which imports no game, about voids, corrections and bets, and hear of its changes."""
        from accounts.branding import editing
        from accounts.controls import approvals, switches
        from accounts.identity import export
        from accounts.ledger import game
        from accounts.mail import outbox
        from baccarat.play import correcting, correction_mail, voiding
        from baccarat.records import bet_descriptions, player_export, player_totals
        from baccarat.tables import refreshing

        approvals.register(voiding.APPROVAL_KIND, voiding.decide)
        approvals.register(correcting.APPROVAL_KIND, correcting.decide)
        outbox.register(correction_mail.KIND, correction_mail.write)
        game.register(game.Game("baccarat.bet", bet_descriptions.describe, player_totals.has_open_stakes))
        export.register("sessions", player_export.sessions)
        export.register("bets", player_export.bets)
        switches.changed.connect(refreshing.announce_all)
        editing.changed.connect(refreshing.announce_all)
