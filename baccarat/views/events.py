"""What the live pages are sent. One rendering goes to every viewer in a language, so it may hold nothing private."""

from copy import copy
from typing import NamedTuple, Self

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.urls import resolve
from django.utils.module_loading import import_string
from django.views.decorators.http import require_GET

from accounts.core import languages
from accounts.core.refusals import Code, Refusal
from baccarat.play import watching

SUBJECT_HEADER = "X-Live-Subject"
SUBJECTS_HEADER = "X-Live-Subjects"
"""Lists a shared stream's subjects, separated by commas. A subject that was refused is left blank."""
VIEWER_HEADER = "X-Live-Viewer"
MAX_SUBJECTS = 32

_RENDERERS = {
    "console": "baccarat.views.console.live_events",
    "lobby": "baccarat.views.lobby.live_events",
    "scoreboard": "baccarat.views.scoreboard.live_events",
    "table": "baccarat.display.live_table.table_events",
    "tile": "baccarat.display.tile.events",
}
"""By page: a function from the table's id to the text of each named event."""


class Subject(NamedTuple):
    page: str
    table_id: int | None = None
    languages: tuple[str, ...] = ("en",)

    @classmethod
    def read(cls, header: str) -> Self:
        page, table_id, codes = header.split(":")
        return cls(page, int(table_id) if table_id else None, tuple(codes.split("+")))

    @property
    def is_for_players(self) -> bool:
        return self.page in ("table", "tile")


def stream(request: HttpRequest, page: str, table_id: int | None = None) -> HttpResponse:
    """A view returns this to let its caller watch a page. The view's address must end in `/events/`.

    Give its route a name that ends in `_events`, so that a shared stream may carry it. The page names its language
    in `?lang=`, since the viewer may have chosen another in a different tab.
    """
    codes = languages.listed(request.GET.get("lang", ""))[: 2 if page == "scoreboard" else 1]
    return _answer(request, SUBJECT_HEADER, f"{page}:{table_id or ''}:{'+'.join(codes)}")


@require_GET
def shared_stream(request: HttpRequest) -> HttpResponse:
    """Several streams in one. Each `watch` is the path of a stream, whose own view decides who may watch it."""
    paths = request.GET.getlist("watch")
    if not 0 < len(paths) <= MAX_SUBJECTS:
        raise Refusal(Code.INVALID, "Name 1 to {most} streams to watch.", field="watch", most=MAX_SUBJECTS)
    subjects = {path: _subject_at(request, path) for path in set(paths)}
    return _answer(request, SUBJECTS_HEADER, ",".join(subjects[path] for path in paths))


def _subject_at(request: HttpRequest, path: str) -> str:
    """Blank if it is refused, since one page's lapsed login must not stop the scoreboards beside it."""
    path, _, query = path.partition("?")
    asked = copy(request)
    try:
        asked.GET = QueryDict(query)
        match = resolve(path)
        if not (match.url_name or "").endswith("_events") or match.namespace:
            return ""
        return str(match.func(asked, **match.kwargs).get(SUBJECT_HEADER, ""))
    except (Refusal, Http404, PermissionDenied):
        return ""


def _answer(request: HttpRequest, header: str, subjects: str) -> HttpResponse:
    headers = {
        header: subjects,
        VIEWER_HEADER: str(request.user.pk or ""),
        "Cache-Control": "no-store",
        "X-Accel-Buffering": "no",
    }
    return HttpResponse(content_type="text/event-stream", headers=headers)


def render(subject: Subject) -> dict[str, str]:
    arguments = [] if subject.table_id is None else [subject.table_id]
    with languages.showing(subject.languages):
        events: dict[str, str] = import_string(_RENDERERS[subject.page])(*arguments)
    return events


def attend(subject: Subject) -> bool:
    """Runs after each rendering, and returns whether to try again. Only the players' pages start a betting clock."""
    return bool(subject.is_for_players and subject.table_id and not watching.start_clock(subject.table_id))
