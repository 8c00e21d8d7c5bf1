import zipfile

import pytest

from tests.casino.packs.support import verify, zip_up

MANIFEST = ("manifest.json", b"{}")


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: b"", "is not a ZIP file"),
        (lambda: zip_up([MANIFEST])[:-5], "is not a ZIP file"),
        (lambda: zip_up([("notes.txt", b"")]), "not an auditor's pack"),
        (lambda: zip_up([MANIFEST]), "a format that this release does not know"),
        (lambda: zip_up([("manifest.json", b"[" * 100_000)]), "is not JSON"),
        (lambda: zip_up([MANIFEST, MANIFEST]), "is in the ZIP twice"),
        (lambda: zip_up([MANIFEST, ("./Manifest.JSON", b"")]), "is in the ZIP twice"),
        (lambda: zip_up([MANIFEST, ("a/../../b", b"")]), "leads out of"),
        (lambda: zip_up([MANIFEST, ("/b", b"")]), "leads out of"),
        (
            lambda: zip_up([MANIFEST, ("entries.csv", bytes(12 * 2**20))]),
            "entries.csv: unpacks to over 100 times",
        ),
        (lambda: zip_up([MANIFEST], zipfile.ZIP_BZIP2), "zip it again with Deflate"),
        (lambda: zip_up([(str(n), b"") for n in range(4001)]), "holds 4,001 files"),
        (lambda: zip_up([(str(n) * 60_000, b"") for n in range(1, 10) for _ in range(4)]), "far longer than"),
        (lambda: zip_up([MANIFEST], zipfile.ZIP_STORED).replace(b"{}", b"[]"), "is damaged"),
    ],
)
def test_a_malformed_or_oversized_file_is_refused_with_its_reason(make, named):
    passed, said = verify(make())
    assert not passed
    assert named in said
