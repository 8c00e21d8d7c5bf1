"""The wheel, installed outside the checkout, does the whole job."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import httpx
import pytest

from tests.support.stack import CHECKOUT, Stack, clean_environment, wait_until


def run(*command, cwd):
    result = subprocess.run(command, cwd=cwd, env=clean_environment(), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=CHECKOUT)
    (wheel,) = folder.glob("*.whl")
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv/bin/python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        wheel,
        cwd=folder,
    )
    # Borrows the dependencies. Python reads no .pth files in a borrowed folder, so the checkout stays hidden.
    (packages,) = folder.glob("venv/lib/python*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    search_path = run(python, "-c", "import sys; print(*sys.path, sep='\\n')", cwd=folder).splitlines()
    assert CHECKOUT not in map(Path, search_path)
    # Gettext's programs are hidden behind ones that fail, whether or not this machine has them.
    (hidden := folder / "hidden").mkdir()
    for program in ("msgfmt", "msgmerge", "msguniq", "xgettext"):
        (hidden / program).symlink_to(shutil.which("false"))
    env = {"CASINO_WEB_WORKERS": "1", "PATH": f"{hidden}{os.pathsep}{os.environ['PATH']}"}
    with Stack(program=[folder / "venv/bin/casino"], env=env) as stack:
        yield stack


def api(stack, username):
    headers = {"Authorization": f"Token {stack.token(username)}"}
    return httpx.Client(base_url=f"{stack.url}/api/v1/", headers=headers, trust_env=False, timeout=60)


def test_the_sign_in_page_and_its_static_files_are_served(installed):
    with httpx.Client(base_url=installed.url, trust_env=False, timeout=60) as browser:
        page = browser.get("/accounts/login/").raise_for_status().text
        assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)

        assert 'type="password"' in page
        assert any(asset.endswith(".css") for asset in assets)
        for asset in assets:
            assert "immutable" in browser.get(asset).raise_for_status().headers["Cache-Control"]


@pytest.mark.parametrize(
    ("language", "not_found", "banker"), [("zh-hans", "找不到页面", "庄"), ("zh-hant", "找不到頁面", "莊")]
)
def test_pages_scripts_and_refusals_are_in_chinese(installed, language, not_found, banker):
    headers = {"Accept-Language": language}
    with httpx.Client(base_url=installed.url, headers=headers, trust_env=False, timeout=60) as browser:
        assert f"<h1>{not_found}</h1>" in browser.get("/nowhere/").text
        script = browser.get(f"/language/{language}/catalogue.js", follow_redirects=True).text
        assert banker in script or json.dumps(banker).strip('"') in script
    with api(installed, "player1") as player:
        headers["Idempotency-Key"] = "refused"
        problem = player.post(
            "tables/signature/play/", json={"bets": {"banker": "0.01"}}, headers=headers
        ).json()
    assert (problem["code"], banker in problem["detail"]) == ("below_minimum", True)


def test_a_round_played_by_api_appears_in_the_sessions_report(installed):
    with api(installed, "player1") as player:
        played = player.post(
            "tables/signature/play/", json={"bets": {"banker": "10.00"}}, headers={"Idempotency-Key": "wheel"}
        ).raise_for_status()
    (bet,) = played.json()["bets"]
    assert Decimal(played.json()["balance"]) == Decimal("9990.00") + Decimal(bet["returned"])

    today = datetime.now(UTC).date()
    period = {"from": str(today - timedelta(days=2)), "to": str(today)}
    with api(installed, "finance") as finance:
        asked = finance.post("reports/", json={"kind": "sessions", "format": "csv", **period})
        assert asked.status_code == 202, asked.text
        report = f"reports/{asked.json()['id']}/"
        wait_until(lambda: finance.get(report).json().get("status") in ("done", "failed"))
        download = finance.get(f"{report}download/").raise_for_status()

    rows = csv.DictReader(io.StringIO(download.content.decode("utf-8-sig")))
    (row,) = [row for row in rows if row["player"] == "player1"]
    assert (row["rounds"], row["staked"], row["returned"]) == ("1", "10.00", bet["returned"])
    installed.run("reconcile")
