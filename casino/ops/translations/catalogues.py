"""The `.po` files that translators edit, and the `.mo` files that Django reads."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message, mofile, pofile
from django.conf import settings
from django.utils.translation import to_locale

from casino.ops.translations import sources

# Fixed, so that a file changes only when its text does.
_DATE = datetime(2026, 1, 1, tzinfo=UTC)
_GAP = re.compile(r"\{\w+[^{}]*\}|%\(\w+\)[sd]|</?\w+")


class Catalogue(NamedTuple):
    path: Path
    messages: Catalog

    def files(self) -> dict[Path, bytes]:
        source, compiled = BytesIO(), BytesIO()
        pofile.write_po(source, self.messages, width=0, include_lineno=False)
        mofile.write_mo(compiled, self.messages)
        return {self.path: source.getvalue(), self.path.with_suffix(".mo"): compiled.getvalue()}

    def faults(self) -> Iterator[str]:
        for message in self.messages:
            if message.id and (fault := _fault_in(message)):
                yield f"{self.messages.locale_identifier}/{self.path.name}: {fault}: {message.id!r}"


def collect(root: Path) -> Iterator[Catalogue]:
    """Every language's catalogues as they should be: the text in use now, with the translations made so far."""
    domains = {"django": list(sources.on_the_server(root)), "djangojs": list(sources.in_scripts(root))}
    for code, _ in settings.LANGUAGES:
        if code != settings.LANGUAGE_CODE:
            for domain, found in domains.items():
                path = root / "casino/locale" / to_locale(code) / "LC_MESSAGES" / f"{domain}.po"
                placed = ((file.relative_to(root).as_posix(), text) for file, text in found)
                yield Catalogue(path, _updated(path, to_locale(code), placed))


def _updated(path: Path, locale: str, found: Iterable[tuple[str, sources.Text]]) -> Catalog:
    old = pofile.read_po(BytesIO(path.read_bytes())) if path.exists() else Catalog(header_comment="")
    new = Catalog(
        locale,
        header_comment=old.header_comment,
        project="open-baccarat",
        version="",
        msgid_bugs_address=" ",
        creation_date=_DATE,
        revision_date=_DATE,
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )
    for file, (text, context, plural) in found:
        known = old.get(text, context)
        is_usable = known and not known.fuzzy and known.pluralizable == bool(plural)
        string = known.string if known and is_usable else None
        new.add((text, plural) if plural else text, string, [(file, 0)], context=context)
    return new


def _fault_in(message: Message) -> str:
    english = message.id if isinstance(message.id, str) else message.id[-1]
    forms = [message.string] if isinstance(message.string, str) else message.string or [""]
    if not all(forms):
        return "not translated"
    if any(set(_GAP.findall(form)) != set(_GAP.findall(english)) for form in forms):
        return "the gaps or tags differ from the English"
    return ""
