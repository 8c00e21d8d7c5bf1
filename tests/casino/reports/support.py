import csv
import io

import openpyxl

from baccarat.play import dealer
from casino.reports.kinds import KINDS
from casino.reports.tasks import make_report
from tests.support.floor import in_play

DAY = "2026-07-10"
NEXT_DAY = "2026-07-11"
PLAYER_WINS = ["4s", "Kd", "5h", "Kc"]
TIE = ["4s", "4d", "5h", "5c"]
BODY = {"kind": "sessions", "from": DAY, "to": DAY, "format": "csv"}
TABULAR = [name for name, kind in KINDS.items() if "csv" in kind.formats]


class Desk:
    """Finance, at the API. The job runs in this process."""

    def __init__(self, client):
        self.client = client

    def ask(self, first=DAY, last=None, **more):
        response = self.client.post("reports/", BODY | {"from": first, "to": last or first} | more)
        assert response.status_code == 202, response.content
        return response.json()["id"]

    def state(self, pk):
        return self.client.get(f"reports/{pk}/").json()

    def file(self, *period, **more):
        pk = self.ask(*period, **more)
        make_report(pk)
        response = self.client.get(f"reports/{pk}/download/")
        assert response.status_code == 200, self.state(pk)
        return response.getvalue()

    def rows(self, *period, **more):
        return list(csv.DictReader(io.StringIO(self.file(*period, **more).decode("utf-8-sig"), newline="")))

    def workbook(self, *period, values=True, **more):
        return openpyxl.load_workbook(io.BytesIO(self.file(*period, format="xlsx", **more)), data_only=values)


def deal(cast, cards):
    round = in_play(cast.studio)
    dealer.close_betting(cast.dealer, round.pk)
    dealer.submit_cards(cast.dealer, round.pk, cards)


def cells(row, names):
    return " ".join(row[name] for name in names.split())


def records(sheet):
    """The rows and the totals, without the empty row between them."""
    header, *lines = sheet.values
    return [dict(zip(header, line, strict=True)) for line in lines if line[0] is not None]
