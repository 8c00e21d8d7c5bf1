"""Gives each action's transaction a limit on how long it may sit idle, so a frozen process keeps no lock for long.

The limit travels with the BEGIN. So it costs no round trip, and holds through a pooler in transaction mode.
Reports, backups, restores and migrations do not begin in an action, and have no limit.
"""

from typing import Any

import psycopg
from psycopg import generators
from psycopg.abc import PQGen
from psycopg.pq import ExecStatus, TransactionStatus

from accounts.core.actions import is_in_action
from accounts.core.sql import stalls


class LimitedConnection(psycopg.Connection[Any]):
    def _start_query(self) -> PQGen[None]:
        if self.autocommit or self.pgconn.transaction_status != TransactionStatus.IDLE or not is_in_action():
            yield from super()._start_query()
            return
        limit = f"SET LOCAL idle_in_transaction_session_timeout = '{stalls.idle_limit()}'".encode()
        if self._pipeline:  # Which `executemany` uses. It takes one statement at a time.
            yield from super()._start_query()
            yield from self._exec_command(limit)
            return
        self.pgconn.send_query(self._get_tx_start_command() + b"; " + limit)
        for result in (yield from generators.execute(self.pgconn)):
            if result.status != ExecStatus.COMMAND_OK:
                raise psycopg.errors.error_from_result(result, encoding=self.info.encoding)
