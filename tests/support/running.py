"""A table runner in a thread, and locks held from other connections. They need a test that commits."""

import threading
from contextlib import contextmanager

import psycopg
from django.db import connection

from baccarat.play.runner import Runner


@contextmanager
def in_background(work):
    """`work` is given an event, and must return once that is set."""
    stop = threading.Event()

    def run():
        try:
            work(stop)
        finally:
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def a_runner():
    return in_background(Runner().run)


@contextmanager
def holding(url, statement):
    with psycopg.connect(url) as other:
        other.execute(statement)
        yield other


def wallet_lock(player):
    return f"SELECT 1 FROM accounts_wallet WHERE player_id = {player.pk} FOR NO KEY UPDATE"
