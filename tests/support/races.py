import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection

from accounts.core.refusals import Refusal
from tests.support import sql


def race(*calls):
    """Run the calls at once, each on its own connection. A refused call gives its code as the result."""
    start = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait(timeout=30)
            return call()
        except Refusal as refusal:
            return refusal.code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def someone_waits():
    return sql.run("SELECT count(*) FROM pg_locks WHERE NOT granted") != [(0,)]
