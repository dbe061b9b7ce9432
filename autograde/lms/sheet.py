"""A table as people really save it, which can be written back with everything else as it was."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from autograde.errors import CourseError
from autograde.lms.people import fold
from autograde.text import decode

_TITLE_ROWS = 20  # how far down the headings may be

Changes = Mapping[tuple[int, int], str | float]  # new values, by row and column


class UnclearNumber(CourseError):
    pass


@dataclass(frozen=True)
class Dialect:
    """How a table is written as text."""

    encoding: str = "utf-8"
    delimiter: str = ","
    newline: str = "\r\n"
    quote_all: bool = False
    decimal_comma: bool = False


@dataclass(frozen=True)
class Sheet:
    """A CSV file, or one page of an xlsx workbook. Rows and columns count from 0."""

    path: Path
    cells: list[list[str]]
    header: int = 0  # the row of headings
    dialect: Dialect = Dialect()
    workbook: bytes = b""
    page: int = 0
    kept: frozenset[int] | None = None  # the columns to write, if not all

    @property
    def headings(self) -> list[str]:
        return [cell.strip() for cell in self.cells[self.header]]

    def has(self, *names: str) -> bool:
        """Whether the sheet has any of these headings."""
        return not set(map(fold, self.headings)).isdisjoint(map(fold, names))

    def column(self, *names: str) -> int | None:
        """The column with the first of these headings that the sheet has."""
        folded = [fold(heading) for heading in self.headings]
        for name in map(fold, names):
            if folded.count(name) > 1:
                raise CourseError(
                    f"{self.path} has two columns called {self.headings[folded.index(name)]}."
                )
            if name in folded:
                return folded.index(name)
        return None

    def rows(self) -> list[int]:
        """The rows below the headings that hold anything, and are not the headings again."""
        below = range(self.header + 1, len(self.cells))
        headings = self.cells[self.header]
        return [i for i in below if "".join(self.cells[i]).strip() and self.cells[i] != headings]

    def get(self, row: int, column: int | None) -> str:
        cells = self.cells[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def under(self, row: int, *headings: str) -> str:
        """A row's cell in the column with the first of these headings."""
        return self.get(row, self.column(*headings))

    def where(self, row: int, column: int | None = None) -> str:
        heading = "" if column is None else f", column {self.headings[column]}"
        return f"{self.path.name}, row {row + 1}{heading}"

    def number(self, row: int, column: int | None) -> float | None:
        """A cell's number, with a decimal point or a decimal comma. None if the cell is empty."""
        text = self.get(row, column).lstrip("'")
        return self._number(text, self.where(row, column)) if text else None

    def number_in_heading(self, text: str, column: int) -> float:
        return self._number(text, self.where(self.header, column))

    def _number(self, text: str, where: str) -> float:
        if grouped := re.fullmatch(r"\d{1,3}([.,\s])\d{3}(?!\1)[.,]\d+", text):  # as 1,250.00
            text = text.replace(grouped[1], "")
        ambiguous = not self.workbook and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
        if ambiguous or not re.fullmatch(r"\+?\d+([.,]\d*)?([eE][+-]?\d+)?", text):
            problem = "could be read in two ways" if ambiguous else "is not a plain number"
            raise UnclearNumber(f"{where}: {text} {problem}. Pass --maximum.")
        return float(text.replace(",", "."))

    def with_decimals_of(self, columns: Sequence[int | None]) -> "Sheet":
        """The sheet, set to write the decimal mark of these columns, or else of its separator."""
        cells = " ".join(self.get(row, column) for row in self.rows() for column in columns)
        found = re.search(r"\d([.,])\d+(?![\d.,])", cells)
        comma = found[1] == "," if found else self.dialect.delimiter == ";"
        return replace(self, dialect=replace(self.dialect, decimal_comma=comma))

    def keeping(self, headings: Sequence[str], column: int) -> "Sheet":
        """The sheet, set to write only these columns and `column`, from the headings down."""
        wanted = set(map(fold, headings))
        kept = {i for i, heading in enumerate(self.headings) if fold(heading) in wanted}
        return replace(self, kept=frozenset({*kept, column}))

    def written(self, changes: Changes, suffix: str) -> bytes:
        """The changed sheet in the format that it came in. A workbook becomes CSV for `.csv`."""
        if self.workbook and suffix.lower() != ".csv":
            return self._as_workbook(changes)
        if suffix.lower() == ".xlsx":
            raise CourseError(f"{self.path} is a CSV file, so --out must not end in .xlsx.")
        rows = self._changed(changes)
        if self.kept:
            rows = [[cell for i, cell in enumerate(row) if i in self.kept] for row in rows]
            rows = [row for row in rows[self.header :] if any(row)]
        elif self.workbook:
            rows = rows[self.header :]
        return self._as_text(rows)

    def _changed(self, changes: Changes) -> list[list[str]]:
        rows = [list(row) for row in self.cells]
        mark = "," if self.dialect.decimal_comma else "."
        for (row, column), value in changes.items():
            rows[row].extend([""] * (column + 1 - len(rows[row])))
            text = value if isinstance(value, str) else f"{value:.2f}".replace(".", mark)
            rows[row][column] = text
        return rows

    def _as_text(self, rows: list[list[str]]) -> bytes:
        text, dialect = io.StringIO(), self.dialect
        csv.writer(
            text,
            delimiter=dialect.delimiter,
            lineterminator=dialect.newline,
            quoting=csv.QUOTE_ALL if dialect.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue().encode(dialect.encoding)

    def _as_workbook(self, changes: Changes) -> bytes:
        import openpyxl  # slow to import

        book, buffer = openpyxl.load_workbook(io.BytesIO(self.workbook)), io.BytesIO()
        page = book.worksheets[self.page]
        for (row, column), value in changes.items():
            page.cell(row + 1, column + 1, value)
        for column in reversed(range(page.max_column)):
            if self.kept and column not in self.kept:
                page.delete_cols(column + 1)
        book.save(buffer)
        return buffer.getvalue()


def find_sheet(path: Path, usable: Callable[[Sheet], bool]) -> Sheet | None:
    """Of the `usable` readings, over pages and separators, the one with the fewest title rows."""
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise CourseError(f"{path} is in Excel's old format. Save it as .xlsx or as CSV.")
    tables = list(_pages(path, data) if data.startswith(b"PK") else _dialects(path, data))
    for header in range(_TITLE_ROWS):
        for table in tables:
            if header < len(table.cells) and usable(sheet := replace(table, header=header)):
                return sheet
    return None


def _pages(path: Path, data: bytes) -> Iterator[Sheet]:
    import openpyxl  # slow to import

    try:
        typed = openpyxl.load_workbook(io.BytesIO(data))
        computed = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError):
        raise CourseError(f"{path} is not an xlsx workbook. Save it as one, or as CSV.") from None
    for number, page in enumerate(typed.worksheets):
        rows = zip(page.values, computed.worksheets[number].values, strict=True)
        cells = [list(map(_cell_text, *pair)) for pair in rows]
        yield Sheet(path, cells, workbook=data, page=number)


def _cell_text(typed: object, computed: object) -> str:
    value = typed if computed is None else computed
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat()
    return "" if value is None else str(value)


def _dialects(path: Path, data: bytes) -> Iterator[Sheet]:
    text = decode(data)
    if text is None:
        raise CourseError(f"{path} is not text. Save it as CSV in UTF-8, or as .xlsx.")
    newline = "\r\n" if "\r\n" in text.content else "\n"
    for delimiter in ",;\t|":
        lines = io.StringIO(text.content, newline="")
        padded = f'{delimiter} "' in text.content  # as typed by hand
        try:
            cells = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=padded))
        except csv.Error as error:
            raise CourseError(f"{path} cannot be read as CSV: {error}.") from None
        yield Sheet(path, cells, dialect=Dialect(text.encoding, delimiter, newline))
