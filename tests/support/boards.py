"""Reading the marks back from a drawn board."""

import re


def marks_in(html, asked=None):
    """Each mark as (column, row, marker). With `asked`, only those that this side's ask-road button shows."""
    lines = re.findall(r'<polyline(?: data-if="(\w+)")? marker-mid="url\(#([\w-]+)\)" points="(.*?)"', html)
    return sorted(
        (*map(int, point.split(",")), marker)
        for side, marker, points in lines
        if side == (asked or "")
        for point in points.split()[1:-1]
    )
