from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from casino.ops.local.launcher import Launcher
from casino.ops.local.ports import DEFAULT_PORT, port_number


class Command(BaseCommand):
    help = "Run the whole casino on this machine, until Ctrl-C."
    requires_system_checks = []  # `prepare` runs them, once there is a key and a database

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=port_number, default=DEFAULT_PORT, help="default: %(default)s")
        parser.add_argument("--demo", action="store_true", help="add demo players, staff and tables, once")

    def handle(self, *args: Any, port: int, demo: bool, **options: Any) -> None:
        Launcher(port, demo=demo).run()
