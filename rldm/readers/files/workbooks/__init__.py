"""The sheets of an xlsx, ods or xls workbook, as they look on screen."""

from rldm.errors import RldmError
from rldm.readers.files import archive
from rldm.readers.files.grid import Grid, grid_of_rows
from rldm.readers.files.workbooks import xls, zipped
from rldm.readers.files.workbooks.appearance import shown

_ADVICE = "Open it in a spreadsheet program and save it again, without a password, as xlsx or CSV."


def is_workbook(content: bytes) -> bool:
    return content.startswith((archive.SIGNATURE, xls.SIGNATURE))


def read_workbook(name: str, content: bytes) -> dict[str, Grid]:
    """The visible sheets, by name."""
    try:
        is_xls = content.startswith(xls.SIGNATURE)
        sheets = xls.sheets(name, content) if is_xls else zipped.sheets(name, content, _ADVICE)
        return {
            title: grid_of_rows(
                name if len(sheets) == 1 else f'{name}, sheet "{title}"', shown(name, *sheet)
            )
            for title, sheet in sheets.items()
        }
    except RldmError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise RldmError(f"{name} cannot be opened as a workbook. {_ADVICE}") from error
