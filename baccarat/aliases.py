"""Where this app's released modules are now. Only outside programs use the old paths."""

MOVED: dict[str, list[str]] = {
    "baccarat.access": ["baccarat.records.access"],
    "baccarat.dealer": ["baccarat.play.dealer"],
    "baccarat.floor": ["baccarat.rounds.lifecycle"],
    "baccarat.live": ["baccarat.rounds.announcements"],
    "baccarat.pacing": ["baccarat.betting.switch_checks"],
    "baccarat.private": ["baccarat.play.private"],
    "baccarat.recovery": ["baccarat.play.recovery"],
    "baccarat.reveal": ["baccarat.play.reveal"],
    "baccarat.runner": ["baccarat.play.runner"],
    "baccarat.sessions": ["baccarat.betting.sessions"],
    "baccarat.shared": ["baccarat.play.shared"],
    "baccarat.shoe_change": ["baccarat.tables.shoe_change"],
    "baccarat.stopping": ["baccarat.tables.stopping"],
    "baccarat.voiding": ["baccarat.play.voiding"],
}
