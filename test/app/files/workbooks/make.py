"""Writes the workbooks in this folder from invented data. Needs openpyxl, XlsxWriter and LibreOffice's soffice."""

import datetime
import pathlib
import shutil
import subprocess
import tempfile

import openpyxl
import xlsxwriter
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

HERE = pathlib.Path(__file__).parent
ROWS = [
    ["Товар", "Дата", "Оценка", "Текст отзыва", "Цена", "Закупка"],
    ["Лампа", datetime.datetime(2026, 5, 4, 9, 15), 5, "Светит ровно", 1250.5, 7],
    ["Лампа", datetime.datetime(2026, 5, 6, 23, 59, 59), 2, 'Плафон "треснул",\nжаль', 990, 6.5],
]
ROUBLES = "#,##0.00\\ [$₽-419]"
EUROS = "#,##0.00\\ [$€-407]"


def with_openpyxl():
    book = openpyxl.Workbook(iso_dates=True)
    book.epoch = CALENDAR_MAC_1904
    sheet = book.active
    sheet.title = "Отзывы"
    for row in ROWS:
        sheet.append(row)
    for number in (2, 3):
        sheet.cell(number, 5).number_format = ROUBLES
        sheet.cell(number, 6).number_format = EUROS
    sheet.add_table(Table(displayName="Reviews", ref="A1:F3"))
    sheet["D2"].comment = Comment("Проверено", "Склад")
    sheet["Z1048576"].number_format = "0.00"
    for place in (sheet, book.create_chartsheet("График", 0)):
        chart = BarChart()
        chart.add_data(Reference(sheet, min_col=3, min_row=1, max_row=3))
        place.add_chart(chart)
    hidden = book.create_sheet("Старое")
    hidden.sheet_state = "hidden"
    for row in ROWS:
        hidden.append(row)
    book.save(HERE / "openpyxl.xlsx")


def with_xlsxwriter():
    book = xlsxwriter.Workbook(HERE / "xlsxwriter.xlsx", {"date_1904": True, "default_date_format": "dd.mm.yy hh:mm"})
    chart_sheet = book.add_chartsheet("График")
    sheet, hidden = book.add_worksheet("Отзывы"), book.add_worksheet("Старое")
    hidden.hide()
    for number, row in enumerate(ROWS):
        hidden.write_row(number, 0, row)
        sheet.write_row(number, 0, row)
    for number in (1, 2):
        sheet.write(number, 4, ROWS[number][4], book.add_format({"num_format": ROUBLES}))
        sheet.write(number, 5, ROWS[number][5], book.add_format({"num_format": EUROS}))
    sheet.merge_range("A2:A3", "Лампа")
    sheet.write_formula("C2", "=2+3", None, 5)
    sheet.write_rich_string("D2", "Светит ", book.add_format({"bold": True}), "ровно")
    sheet.write_comment("D3", "Проверено")
    chart = book.add_chart({"type": "column"})
    chart.add_series({"values": "=Отзывы!$C$2:$C$3"})
    chart_sheet.set_chart(chart)
    book.close()

    book = xlsxwriter.Workbook(HERE / "xlsxwriter-uncalculated.xlsx")
    sheet = book.add_worksheet()
    sheet.write_column("A1", ["Текст отзыва", "=B2&B3"])
    book.close()


def with_libreoffice():
    with tempfile.TemporaryDirectory() as folder:
        profile = f"-env:UserInstallation=file://{folder}/profile"
        subprocess.run(["soffice", profile, "--convert-to", "xlsx", "--outdir", folder, HERE / "xlsxwriter.xlsx"], check=True)
        shutil.move(f"{folder}/xlsxwriter.xlsx", HERE / "libreoffice.xlsx")


with_openpyxl()
with_xlsxwriter()
with_libreoffice()
