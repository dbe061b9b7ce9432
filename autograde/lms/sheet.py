"""A table as people really save it, which can be written back with everything else as it was."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from autograde.errors import CourseError
from autograde.lms.people import fold

_TITLE_ROWS = 20  # how far down the headings may be


class Sheet:
    """A CSV or xlsx file. `is_header` tells the row of headings from the titles above it."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], wanted: str) -> None:
        self.path, data = path, path.read_bytes()
        self._book: Any = None
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise CourseError(f"{path} is in Excel's old format. Save it as .xlsx or as CSV.")
        for rows in self._worksheets(data) if data.startswith(b"PK") else self._dialects(data):
            for self.header, row in enumerate(rows[:_TITLE_ROWS]):
                if is_header([fold(cell) for cell in row]):
                    self._rows, self.headings = rows, [cell.strip() for cell in row]
                    return
        raise CourseError(f"{path} has no row of headings that can be used. It needs {wanted}.")

    def _worksheets(self, data: bytes) -> Iterator[list[list[str]]]:
        import openpyxl  # slow to import

        try:
            self._book = openpyxl.load_workbook(io.BytesIO(data))
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
        except (zipfile.BadZipFile, KeyError, ValueError, OSError):
            raise CourseError(
                f"{self.path} is not an xlsx workbook. Save it as one, or as CSV."
            ) from None
        for page, cached in zip(self._book.worksheets, values.worksheets, strict=True):
            self._page = page
            typed = page.iter_rows(values_only=True)
            yield [
                [_text(raw if value is None else value) for raw, value in zip(*pair, strict=True)]
                for pair in zip(typed, cached.iter_rows(values_only=True), strict=True)
            ]

    def _dialects(self, data: bytes) -> Iterator[list[list[str]]]:
        self._encoding: str = json.detect_encoding(data)
        try:
            text = data.decode(self._encoding)
        except UnicodeDecodeError:  # other code pages come back byte for byte too
            self._encoding, text = "cp1252", data.decode("cp1252", "surrogateescape")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        for self._delimiter in ",;\t|":
            try:
                lines = io.StringIO(text, newline="")
                padded = f'{self._delimiter} "' in text  # as typed by hand
                yield list(csv.reader(lines, delimiter=self._delimiter, skipinitialspace=padded))
            except csv.Error as error:
                raise CourseError(f"{self.path} cannot be read as CSV: {error}.") from None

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
        below = range(self.header + 1, len(self._rows))
        headings = self._rows[self.header]
        return [i for i in below if "".join(self._rows[i]).strip() and self._rows[i] != headings]

    def get(self, row: int, column: int | None) -> str:
        cells = self._rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def where(self, row: int, column: int | None = None) -> str:
        heading = "" if column is None else f", column {self.headings[column]}"
        return f"{self.path.name}, row {row + 1}{heading}"

    def number(self, row: int, column: int | None) -> float | None:
        """A cell's number, with a decimal point or a decimal comma. None if the cell is empty."""
        text = self.get(row, column).lstrip("'")
        if not text:
            return None
        if grouped := re.fullmatch(r"\d{1,3}([.,\s])\d{3}(?!\1)[.,]\d+", text):  # as 1,250.00
            text = text.replace(grouped[1], "")
        ambiguous = not self._book and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
        if ambiguous or not re.fullmatch(r"\+?\d+([.,]\d*)?([eE][+-]?\d+)?", text):
            problem = "could be read in two ways" if ambiguous else "is not a plain number"
            raise CourseError(f"{self.where(row, column)}: {text} {problem}. Pass --maximum.")
        return float(text.replace(",", "."))

    def put(self, row: int, column: int, value: str | float, decimal_comma: bool = False) -> None:
        text = value if isinstance(value, str) else f"{value:.2f}".replace(".", ".,"[decimal_comma])
        cells = self._rows[row]
        cells.extend([""] * (column + 1 - len(cells)))
        cells[column] = text
        if self._book:
            cell = self._page.cell(
                row + 1, column + 1, value if isinstance(value, str) else round(value, 2)
            )
            if isinstance(value, str):
                cell.data_type = "s"

    def uses_decimal_comma(self, columns: list[int | None]) -> bool:
        """As the numbers in these columns do. If none tells, as the separator suggests."""
        cells = " ".join(self.get(row, column) for row in self.rows() for column in columns)
        if found := re.search(r"\d([.,])\d+(?![\d.,])", cells):
            return found[1] == ","
        return not self._book and self._delimiter == ";"

    def to_bytes(self, suffix: str) -> bytes:
        """The sheet in the format that it came in, or a workbook as CSV if `suffix` asks for it."""
        if self._book and suffix.lower() != ".csv":
            buffer = io.BytesIO()
            self._book.save(buffer)
            return buffer.getvalue()
        if suffix.lower() == ".xlsx":
            raise CourseError(f"{self.path} is a CSV file, so --out must not end in .xlsx.")
        text = io.StringIO()
        if self._book:
            csv.writer(text).writerows(self._rows[self.header :])
            return text.getvalue().encode()
        csv.writer(text, delimiter=self._delimiter, lineterminator=self._newline).writerows(
            self._rows
        )
        return text.getvalue().encode(self._encoding, "surrogateescape")


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else value.isoformat() if isinstance(value, datetime) else str(value)
