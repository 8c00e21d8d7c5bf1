import json
from pathlib import Path

import pytest


class Release:
    """What `record.py` kept of one release."""

    def __init__(self, folder):
        self.backup = folder / "backup.zip"
        self.stored, self.surface, self.openapi = (
            json.loads((folder / f"{name}.json").read_text()) for name in ("stored", "surface", "openapi")
        )


@pytest.fixture(params=sorted(Path(__file__).parent.glob("v*")), ids=lambda folder: folder.name)
def release(request):
    return Release(request.param)
