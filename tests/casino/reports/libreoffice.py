"""LibreOffice Calc, made to do what a person does with a downloaded workbook."""

import subprocess
from xml.sax.saxutils import escape

from tests.support.programs import installed

# The toolbar's command, which chooses for itself which rows to sort, as the filter's menu does.
_SORT = """
Sub Sort
    book = StarDesktop.loadComponentFromURL("{source}", "_blank", 0, Array())
    view = book.CurrentController
    view.select(view.ActiveSheet.getCellRangeByName("{cell}"))
    dispatcher = createUnoService("com.sun.star.frame.DispatchHelper")
    dispatcher.executeDispatch(view.Frame, ".uno:SortDescending", "", 0, Array())
    book.calculateAll()
    Dim format(0) As New com.sun.star.beans.PropertyValue
    format(0).Name = "FilterName"
    format(0).Value = "Calc MS Excel 2007 XML"
    book.storeToURL("{target}", format())
    book.close(True)
End Sub
"""
_MODULE = """<?xml version="1.0" encoding="UTF-8"?>
<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1" script:language="StarBasic">
{}</script:module>
"""


def sort_descending(workbook, cell):
    """Put the cursor in `cell`, press Sort Descending, recalculate and save. Returns the new file's path."""
    profile, target = workbook.parent / "profile", workbook.with_stem(f"sorted {workbook.stem}")
    office = [installed("soffice", "libreoffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless"]
    if not profile.exists():
        subprocess.run([*office, "--terminate_after_init"], check=True, timeout=240)
    macro = _SORT.format(source=workbook.as_uri(), cell=cell, target=target.as_uri())
    (profile / "user/basic/Standard/Module1.xba").write_text(_MODULE.format(escape(macro)))
    subprocess.run([*office, "macro:///Standard.Module1.Sort"], check=True, timeout=240)
    return target


def opened_and_saved(workbooks, folder):
    """Open the workbooks and save them into `folder`."""
    office = [installed("soffice", "libreoffice"), f"-env:UserInstallation={(folder / 'profile').as_uri()}"]
    convert = ["--headless", "--convert-to", "xlsx", "--outdir", folder]
    subprocess.run([*office, *convert, *workbooks], check=True, timeout=240, capture_output=True)
    return [folder / workbook.name for workbook in workbooks]
