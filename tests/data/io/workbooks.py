"""Workbooks for the tests. No maintained library writes xls or xlsb, so those follow [MS-XLS] and [MS-XLSB]."""

import io
import struct
import zipfile

import openpyxl
from odf import opendocument, table, text


def xlsx(hidden=(), **sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def ods(**sheets):
    book, content = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for values in rows:
            sheet.addElement(row := table.TableRow())
            for value in values or [None]:
                if isinstance(value, str):
                    row.addElement(cell := table.TableCell(valuetype="string"))
                    cell.addElement(text.P(text=value))
                else:
                    row.addElement(table.TableCell(**{} if value is None else {"valuetype": "float", "value": value}))
    book.write(content)
    return content.getvalue()


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def _cells(rows):
    return [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value is not None]


def xls(data):
    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def start(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def book(offset):
        return start(5) + record(0x85, struct.pack("<IHBB", offset, 0, 4, 0) + b"data") + record(0xA)

    stream = book(len(book(0))) + start(0x10)
    for row, column, value in _cells(data):
        index = struct.pack("<HHH", row, column, 0)
        if isinstance(value, str):
            stream += record(0x204, index + struct.pack("<HB", len(value), 1) + value.encode("utf-16-le"))
        else:
            stream += record(0x203, index + struct.pack("<d", value))
    return compound_file("Workbook", stream + record(0xA))


def compound_file(name, stream):
    """One stream of eight sectors, after the allocation table and the directory."""

    def entry(name, kind, child, first, size):
        return struct.pack(
            "<64sHBBiii36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, first, size
        )

    fields = struct.pack("<16x5H6x9i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, -2, 0, -2, 0)
    header = (bytes.fromhex("d0cf11e0a1b11ae1") + fields + bytes(4)).ljust(512, b"\xff")
    allocation = struct.pack("<10i", -3, -2, *range(3, 10), -2).ljust(512, b"\xff")
    directory = entry("Root Entry", 5, 1, -2, 0) + entry(name, 2, -1, 2, 4096)
    return header + allocation + directory.ljust(512, b"\0") + stream.ljust(4096, b"\0")


def xlsb(data):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(word):
        return struct.pack("<I", len(word)) + word.encode("utf-16-le")

    sheet = record(0x81) + record(0x94, bytes(16)) + record(0x91)
    for row, column, value in _cells(data):
        sheet += record(0, struct.pack("<I13x", row))
        index = struct.pack("<II", column, 0)
        sheet += (
            record(6, index + wide(value)) if isinstance(value, str) else record(5, index + struct.pack("<d", value))
        )
    listed = record(0x9C, struct.pack("<II", 0, 1) + wide("rId1") + wide("data"))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "_rels/.rels": link.format(f"{kind}/officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(0x83) + record(0x8F) + listed + record(0x90) + record(0x84),
            "xl/_rels/workbook.bin.rels": link.format(f"{kind}/worksheet", "worksheets/sheet1.bin"),
            "xl/worksheets/sheet1.bin": sheet + record(0x92) + record(0x82),
        }
    )
