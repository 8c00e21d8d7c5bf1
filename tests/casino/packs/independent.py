"""A checker written from the format's documentation. It imports nothing of the casino's."""

import csv
import io
import json
import zipfile
from decimal import Decimal
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey


def house_win(data, kept_key):
    """Raises unless the files, chain and entries hold. It knows only one key."""
    pack = zipfile.ZipFile(io.BytesIO(data))

    def verify(signature, message):
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(kept_key)).verify(bytes.fromhex(signature), message)

    verify(pack.read("manifest.sig").decode(), b"open-baccarat pack\n" + pack.read("manifest.json"))
    manifest = json.loads(pack.read("manifest.json"))
    assert set(pack.namelist()) == {*manifest["files"], "manifest.json", "manifest.sig"}
    for name, file in manifest["files"].items():
        assert sha256(pack.read(name)).hexdigest() == file["sha256"]
        verify(
            file["signature"], f"open-baccarat pack file\n{manifest['id']}\n{name}\n{file['sha256']}".encode()
        )

    previous, records = None, []
    for seal in map(json.loads, pack.read("seals.jsonl").splitlines()):
        verify(seal["signature"], b"open-baccarat seal\n" + seal["statement"].encode())
        said = json.loads(seal["statement"])
        assert said["previous"] == previous
        previous = sha256(seal["statement"].encode()).hexdigest()
        if manifest["first_day"] <= said["day"] <= manifest["last_day"]:
            lines = pack.read(f"records/{said['day']}.jsonl").splitlines(keepends=True)
            assert len(lines) == sum(section["records"] for section in said["sections"].values())
            for name, section in said["sections"].items():
                own = [line for line in lines if json.loads(line)["type"] == name]
                assert sha256(b"".join(own)).hexdigest() == section["sha256"]
            records += map(json.loads, lines)

    rows = csv.DictReader(io.StringIO(pack.read("entries.csv").decode("utf-8-sig")))
    assert [Decimal(row["amount"]).scaleb(manifest["decimals"]) for row in rows] == [
        record["amount"] for record in records if record["type"] == "entry"
    ]
    win = {
        "bet_settled": lambda bet: bet["stake"] - bet["returned"],
        "bet_corrected": lambda bet: bet["previous_returned"] - bet["returned"],
        "bet_voided": lambda bet: bet["returned"] - bet["stake"] if bet["settled_day"] else 0,
    }
    return sum(win[each["type"]](each) for each in records if each["type"] in win and not each["is_test"])
