import json
import re

import pytest
from django.core.management import call_command

from casino.http import assets
from tests.support.stack import CHECKOUT


@pytest.fixture
def sources(settings, tmp_path):
    folder = tmp_path / "sources"
    folder.mkdir()
    (folder / "chips.js").write_text("export const chips = [1];\n")
    (folder / "table.js").write_text('import { chips } from "./chips.js";\n')
    settings.STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
    settings.STATICFILES_DIRS = [folder]
    settings.STATIC_ROOT = tmp_path / "static"
    settings.STORAGES = settings.STORAGES | {"staticfiles": {"BACKEND": "casino.http.assets.HashedStorage"}}
    return folder


def test_files_are_collected_again_only_after_a_change_which_renames_their_importers(sources, settings):
    def names():
        return json.loads((settings.STATIC_ROOT / "staticfiles.json").read_text())["paths"]

    assert assets.collect_if_changed()
    assert not assets.collect_if_changed()
    before = names()

    (sources / "chips.js").write_text("export const chips = [1, 5];\n")

    assert assets.collect_if_changed()
    assert names()["table.js"] != before["table.js"]
    assert names()["chips.js"] in (settings.STATIC_ROOT / names()["table.js"]).read_text()


def test_the_dockerfiles_step_collects_them(sources, settings):
    dockerfile = (CHECKOUT / "deploy/Dockerfile").read_text()
    [code] = re.findall(r'RUN casino shell --no-imports -c "(.*)"', dockerfile)

    call_command("shell", no_imports=True, command=code)

    assert (settings.STATIC_ROOT / "table.js").is_file()


def test_a_long_chain_of_imports_is_collected(sources):
    for link in range(15):
        (sources / f"{link}.js").write_text(f'import {{ next }} from "./{link + 1}.js";\n')
    (sources / "15.js").write_text("export const next = 0;\n")

    assert assets.collect_if_changed()
