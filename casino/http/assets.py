"""Static files, named by their content and compressed ahead of time."""

import hashlib
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.compress import Compressor
from whitenoise.storage import CompressedManifestStaticFilesStorage


class HashedStorage(CompressedManifestStaticFilesStorage):
    # Rewrites `import … from "./x.js"` too, so that a browser never mixes modules of two releases.
    support_js_module_import_aggregation = True
    # Each link in a chain of imports may take a pass, and Django gives up after five. Only a cycle needs this many.
    max_post_process_passes = 30

    def create_compressor(self, **options: Any) -> Any:
        # Brotli, where it happens to be installed, would make the first start several times slower.
        return Compressor(**options, use_brotli=False)

    def url_converter(self, name: str, *args: Any, **kwargs: Any) -> Any:
        # htmx's extensions mention imports in comments, of files that do not exist.
        if name.startswith("django_htmx/"):
            return lambda match: match[0]
        return super().url_converter(name, *args, **kwargs)


def collect_if_changed() -> bool:
    """Collect the static files unless their sources are those of last time. Says whether it did."""
    root = Path(settings.STATIC_ROOT)
    stamp = root.with_suffix(".sources")
    fingerprint = _fingerprint()
    if (
        (root / HashedStorage.manifest_name).is_file()
        and stamp.is_file()
        and stamp.read_text() == fingerprint
    ):
        return False
    stamp.unlink(missing_ok=True)
    call_command("collectstatic", interactive=False, verbosity=0)
    stamp.write_text(fingerprint)
    return True


def _fingerprint() -> str:
    sources = [Path(storage.path(name)) for finder in get_finders() for name, storage in finder.list([])]
    facts = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in [Path(__file__), *sources]]
    return hashlib.sha256(repr(sorted(facts)).encode()).hexdigest()
