"""What programs and people read from a casino. It is recorded with a release, and read again by each later one."""

import csv
import io
import json

from django.core.management import call_command
from django.test import Client

from accounts.models import User
from casino.reports import actions
from casino.reports.tasks import make_report

CARDS = "4s Kd 5h Kc  Ks 3d 5h 3c Qs  9s 9d 9h 9c  2s 2d 2h 4c 5s 6d  Ah"
COMMANDS = [
    "odds --json --decks 6 --rules no-commission",
    "replay {cards} --json --bet banker=10.19 --bet tie=1",
    "simulate --json --seed release --rounds 100000 --processes 1 --decks 2 --reshuffle",
]


def api(token):
    return Client(headers={"Authorization": f"Token {token}"})


def answers(token, paths):
    return {path: api(token).get(f"/api/v1/{path}").json() for path in paths}


def rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def report_rows(kind, first_day, last_day):
    finance = User.objects.get(username="finance")
    report = actions.request(finance, kind, first_day, last_day, "csv")
    make_report(report.pk)
    return rows(actions.download(finance, report.pk).getvalue())


def page_rows(username, path):
    client = Client()
    client.force_login(User.objects.get(username=username))
    return rows(client.get(path).getvalue())


def command_output(line, folder):
    (folder / "cards.txt").write_text(CARDS)
    output = io.StringIO()
    call_command(*(word.format(cards=folder / "cards.txt") for word in line.split()), stdout=output)
    # The last digits of a statistic differ between machines, as does the time taken.
    printed = json.loads(output.getvalue(), parse_float=lambda text: round(float(text), 8))
    return {name: value for name, value in printed.items() if name != "seconds"}
