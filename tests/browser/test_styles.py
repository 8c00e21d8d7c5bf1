"""What the style sheets must do for browsers that the tests do not drive."""

import re
from pathlib import Path

import casino


def test_every_user_select_has_safaris_prefix():
    sheets = {
        path.name: path.read_text() for path in Path(casino.__file__).with_name("static").rglob("*.css")
    }
    plain = {name: re.findall(r"(?<!-)user-select: (\w+)", css) for name, css in sheets.items()}
    assert any(plain.values())
    assert plain == {name: re.findall(r"-webkit-user-select: (\w+)", css) for name, css in sheets.items()}
