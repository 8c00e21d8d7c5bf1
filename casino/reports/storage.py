"""Reading parts of a stored file without fetching the rest."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from django.core.files.storage import default_storage

# Those of a storage's object_parameters that S3 wants for reading too.
_READ_PARAMETERS = ("SSECustomer", "RequestPayer", "ExpectedBucketOwner")


class Parts(NamedTuple):
    size: int
    read: Callable[[int, int], bytes]
    """The bytes from one offset up to, but not including, another."""


@contextmanager
def open_parts(name: str) -> Iterator[Parts]:
    """Raises FileNotFoundError if the storage has no such file."""
    with default_storage.open(name) as file:
        # django-storages' S3 file downloads all of itself at the first seek, so its boto3 object is asked.
        stored = getattr(file, "obj", None)
        if hasattr(stored, "bucket_name"):
            yield Parts(file.size, partial(_read_s3, stored, name))
        else:
            yield Parts(file.size, partial(_read_file, file))


def _read_file(file: IO[bytes], start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)


def _read_s3(stored: Any, name: str, start: int, end: int) -> bytes:
    given = default_storage.get_object_parameters(name)  # type: ignore[attr-defined]
    parameters = {key: value for key, value in given.items() if key.startswith(_READ_PARAMETERS)}
    return bytes(stored.get(Range=f"bytes={start}-{end - 1}", **parameters)["Body"].read())
