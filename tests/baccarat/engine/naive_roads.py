"""The roads worked out cell by cell, as on paper, sharing no code with the engine."""

from itertools import count


def lay_out(colours):
    """Each mark as (column, row, colour)."""
    marks, taken, began = [], set(), 0
    for colour in colours:
        if not marks or marks[-1][2] != colour:
            began = next(column for column in count(began) if (column, 0) not in taken)
            cell = began, 0
        else:
            column, row, _ = marks[-1]
            down = column == began and row < 5 and (column, row + 1) not in taken
            cell = (column, row + 1) if down else (column + 1, row)
        assert cell not in taken
        taken.add(cell)
        marks.append((*cell, colour))
    return marks


def derived_colours(colours, gap):
    columns, derived = [], []
    for colour in colours:
        started = len(columns) > gap
        if columns and columns[-1][0] == colour:
            columns[-1].append(colour)
        else:
            columns.append([colour])
        if not started:
            continue
        here, row = len(columns) - 1, len(columns[-1]) - 1
        if row == 0:
            red = len(columns[here - 1]) == len(columns[here - gap - 1])
        else:
            red = (row < len(columns[here - gap])) == (row - 1 < len(columns[here - gap]))
        derived.append("red" if red else "blue")
    return derived


def scrolled(marks, columns):
    """The first column in view after these marks."""
    first = 0
    for mark in marks:
        while mark[0] >= first + columns:
            first += 1
    return first
