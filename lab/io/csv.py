"""CSV in which users' names stay text."""

import csv
import io
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_FORMULA = re.compile(r"(?![-+]?[\d.]+(e[-+]?\d+)?$)[-+=@]")


def csv_text(rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = (), header: bool = True) -> str:
    """Without `columns`, those of the first row are used. What a row lacks is left empty.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    rows, text = iter(rows), io.StringIO()
    if not columns:
        if (first := next(rows, None)) is None:
            return ""
        rows, columns = itertools.chain([first], rows), list(first)
    writer = csv.writer(text, lineterminator="\n")
    if header:
        writer.writerow(columns)
    writer.writerows([_cell(row.get(column)) for column in columns] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
