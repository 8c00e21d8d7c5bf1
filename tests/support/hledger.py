"""hledger, an accounting program, reading the journal's CSV with the rules that the manual gives."""

import csv
import subprocess
from decimal import Decimal
from pathlib import Path

from tests.support.programs import installed

RULES = Path(__file__).parents[2] / "deploy/journal.rules"


def balances(file, *query):
    """Each account's balance in cents, with debits above zero. hledger reads the amounts and adds them up."""
    command = [installed("hledger", "hledger"), "-f", f"csv:{file}", "--rules-file", RULES, "balance"]
    done = subprocess.run([*command, "--no-total", "-O", "csv", *query], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (_, *columns), *rows = csv.reader(done.stdout.splitlines())
    return {
        (account, column): int(Decimal(amount.split()[0]) * 100)
        for account, *amounts in rows
        for column, amount in zip(columns, amounts, strict=True)
        if amount != "0"
    }
