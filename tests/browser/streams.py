"""Counting a page's connections."""

_COUNT = """
    const Real = EventSource;
    window.streams = [];
    window.EventSource = function (url) { streams.push(new Real(url)); return streams.at(-1); };
"""


def open_counting(visit, user, path, *args, **options):
    page = visit(user, "about:blank", *args, **options)
    page.add_init_script(_COUNT)
    page.goto(path)
    return page


def expect_one_stream(page, feeds):
    """The page has exactly one stream open, which carries this many feeds."""
    page.wait_for_function(
        """feeds => streams.filter(({ readyState }) => readyState !== 2)
            .map(({ url, readyState }) => readyState && url.split("watch=").length - 1).join() === String(feeds)""",
        arg=feeds,
    )
