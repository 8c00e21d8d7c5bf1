"""Checks each file against the manifest, and both against their signatures."""

from collections.abc import Iterator

import orjson

from casino.packs import contents
from casino.packs.checking.archive import Archive
from casino.packs.checking.faults import Fault, UnreadableError
from casino.packs.manifest import Manifest, file_message, manifest_message
from casino.seals.format import verifies

_NEEDED = (contents.SUMMARY, contents.RULES, contents.STAFF, contents.RIGHTS, contents.RECONCILIATION)
"""Besides those that other checks read."""


def read_manifest(archive: Archive) -> Manifest:
    try:
        given = orjson.loads(archive.read(contents.MANIFEST))
        if not isinstance(given, dict):
            raise ValueError("is not a JSON object")
        return Manifest.from_json(given)
    except orjson.JSONDecodeError:
        raise UnreadableError(contents.MANIFEST, "is not JSON") from None
    except ValueError as error:
        raise UnreadableError(contents.MANIFEST, str(error)) from None


def check_manifest(archive: Archive, manifest: Manifest) -> Iterator[Fault]:
    signature = archive.read(contents.SIGNATURE).decode(errors="replace").strip()
    if not verifies(manifest.key, signature, manifest_message(archive.read(contents.MANIFEST))):
        yield Fault(contents.MANIFEST, f"is not what {contents.SIGNATURE} signs")


def check_files(archive: Archive, manifest: Manifest) -> Iterator[Fault]:
    for name in sorted(archive.members.keys() - {*manifest.files, contents.MANIFEST, contents.SIGNATURE}):
        yield Fault(name, "is not listed in the manifest")
    for name in _NEEDED:
        if name not in manifest.files and name not in archive.members:
            yield Fault(name, "is missing")
    for name, listed in manifest.files.items():
        try:
            sha256 = archive.sha256(name)
        except UnreadableError as error:
            yield error.fault
            continue
        if (sha256, archive.members[name].file_size) != (listed.sha256, listed.bytes):
            yield Fault(name, "was changed: it is not the file that the manifest lists")
        elif not verifies(manifest.key, listed.signature, file_message(manifest.id, name, sha256)):
            yield Fault(name, "was changed: the manifest lists it, but it is not the file that was signed")
