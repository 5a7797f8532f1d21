"""A workbook: a summary, then a sheet that can be filtered for each long table."""

import io
from functools import cache
from typing import Any

import xlsxwriter

from compliance.record import Record
from compliance.reports.contents import build_report
from compliance.reports.model import ACCENT, FLAG_FILLS, RULE, Flagged, Part, Report, Style, Table, plain

LONGEST_CELL = 32_767  # Excel's limit
CUT = " … [cut here: the JSON report has it all]"
SUMMARY_WIDTHS = [34, 24, 14, 22, 22, 14, 14, 14, 14, 14]
LINE_HEIGHT = 15


def write(record: Record) -> bytes:
    report, output = build_report(record), io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": plain(report.title), "status": report.standing})
        writer = Writer(workbook, report)
        writer.summary([part for part in report.parts if not part.sheet])
        for part in sorted((part for part in report.parts if part.sheet), key=lambda part: not part.new_page):
            writer.sheet(part)
    return output.getvalue()


class Writer:
    def __init__(self, workbook: Any, report: Report) -> None:
        self.workbook, self.report = workbook, report
        self.format = cache(lambda **more: workbook.add_format({"valign": "top", "text_wrap": True, **more}))
        self.heading = self.format(bold=True, font_color="#ffffff", bg_color=ACCENT, border=1, border_color=RULE)

    def summary(self, parts: list[Part]) -> None:
        sheet = self._add_sheet("Summary")
        for index, width in enumerate(SUMMARY_WIDTHS):
            sheet.set_column(index, index, width)
        sheet.write_string(
            0, 0, plain(self.report.title), self.format(bold=True, font_size=16, font_color=ACCENT, text_wrap=False)
        )
        self._across(sheet, 1, 0, " ".join([f"{self.report.standing}.", *self.report.notices]), self.format(bold=True))
        self._across(sheet, 2, 0, self.report.reference, self.format())
        at = 4
        for part in parts:
            sheet.write_string(
                at, 0, part.title, self.format(bold=True, font_size=13, font_color=ACCENT, text_wrap=False)
            )
            at += 1
            for block in part.blocks:
                if isinstance(block, str):
                    self._across(sheet, at, 0, block, self.format())
                    at += 1
                else:
                    at = self._table(sheet, at, block, widen_last=True) + 1
            at += isinstance(part.blocks[-1], str)

    def sheet(self, part: Part) -> None:
        sheet, at = self._add_sheet(part.sheet), 0
        for block in part.blocks:
            if isinstance(block, str):
                sheet.write_string(at, 0, plain(block))
                at += 2
                continue
            for index, column in enumerate(block.sheet_columns):
                sheet.set_column(index, index, column.width + 2)
            end = self._table(sheet, at, block)
            sheet.autofilter(at, 0, end - 1, len(block.sheet_columns) - 1)
            sheet.freeze_panes(at + 1, 1)
            sheet.repeat_rows(at)

    def _add_sheet(self, name: str) -> Any:
        sheet = self.workbook.add_worksheet(name)
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        sheet.set_footer(f"&L{self.report.reference} · {self.report.standing}&R&A, page &P of &N")
        return sheet

    def _table(self, sheet: Any, at: int, table: Table, *, widen_last: bool = False) -> int:
        """Returns the row after it. On the summary, a last column of prose takes the rest of the width."""
        columns = table.sheet_columns
        wide = len(columns) - 1 if widen_last and columns[-1].width > 50 else None
        rows: list[list[object]] = [[column.name for column in columns]] if table.headed else []
        for number, row in enumerate([*rows, *table.sheet_rows()]):
            for index, (column, value) in enumerate(zip(columns, row, strict=True)):
                fill = {"bg_color": FLAG_FILLS[value.flag]} if isinstance(value, Flagged) and value.flag else {}
                look = self.format(border=1, border_color=RULE, align="left", bold=column.style is Style.STRONG, **fill)
                look = self.heading if table.headed and number == 0 else look
                if index == wide:
                    self._across(sheet, at, index, value, look)
                elif isinstance(value, int):
                    sheet.write_number(at, index, value, look)
                else:
                    _write_text(sheet, at, index, value, look)
            at += 1
        return at

    def _across(self, sheet: Any, row: int, column: int, value: object, look: Any) -> None:
        """A spreadsheet does not make merged cells taller by itself."""
        sheet.merge_range(row, column, row, len(SUMMARY_WIDTHS) - 1, "", look)
        _write_text(sheet, row, column, value, look)
        lines = sum(len(line) // sum(SUMMARY_WIDTHS[column:]) + 1 for line in plain(value).split("\n"))
        if lines > 1:
            sheet.set_row(row, min(409, LINE_HEIGHT * lines))


def _write_text(sheet: Any, row: int, column: int, value: object, look: Any) -> None:
    """Always as a string, so that no text is ever taken for a formula or a link."""
    text = plain(value)
    if len(text) > LONGEST_CELL:
        text = text[: LONGEST_CELL - len(CUT)] + CUT
    if text.startswith("<r>"):  # XlsxWriter would take it for ready-made XML
        text = f" {text}"[:LONGEST_CELL]
    if text:
        sheet.write_string(row, column, text, look)
    else:
        sheet.write_blank(row, column, None, look)
