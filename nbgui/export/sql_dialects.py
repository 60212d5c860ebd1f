"""What differs between databases."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from nbgui.expressions import Op, Reading

_PLAIN_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]{{1,2}})?$'"
_ISO_DATE = "'^[0-9]{{4}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])'"
_ISO_MOMENT = _ISO_DATE.replace("^", "^(?!0000)")[:-1] + "($|[ T]([01]?[0-9]|2[0-3])(:[0-5][0-9]){{1,2}}($|[^0-9:]))'"
_SCALE = "POWER(1e1, 14 - FLOOR(LOG10({1})))"
# What ``str.strip`` takes off a cell, but for four ASCII separators.
_WHITE_SPACE = [code for code in range(0x3001) if chr(code).isspace() and not 0x1C <= code <= 0x1F]
_POSTGRES_SPACES = r"[\t-\r \u0085\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+"
_DUCKDB_SPACES = r"[\t-\r\x85\pZ]+"
# {all} is every operand. “text” is a cell as a text, “is typed” tells that it holds no text, and “days” takes a text.
# “exact” makes a text compare letter by letter, whatever its collation; “float” takes a whole number.
CellForm = Literal["text", "is typed", "days", "exact", "float"]
Templates = Mapping[Op | CellForm, str]
_COMMON: Templates = {
    Op.POWER: "POWER({all})",
    Op.ABS: "ABS({all})",
    Op.SQRT: "SQRT({all})",
    Op.EXP: "EXP({all})",
    Op.LN: "LN({all})",
    Op.FLOOR: "FLOOR({all})",
    Op.LOWER: "LOWER({all})",
    Op.UPPER: "UPPER({all})",
    Op.FIRST: "COALESCE({all})",
    Op.REPLACE: "REPLACE({all})",
    Op.KNOWN: "{0} IS NOT NULL",
    Op.NOT: "NOT ({0})",
    Op.MAX: "GREATEST({all})",
    Op.MIN: "LEAST({all})",
    Op.CONCAT: "CONCAT({all})",
    Op.LENGTH: "CHAR_LENGTH({0})",
    Op.LEFT: "LEFT({0}, CAST({1} AS INTEGER))",
    Op.RIGHT: "RIGHT({0}, CAST({1} AS INTEGER))",
    Op.MID: "SUBSTR({0}, CAST({1} AS INTEGER), CAST({2} AS INTEGER))",
    Op.FIND: "STRPOS({0}, {1})",
    Op.DIGITS: "CAST(CAST({0} AS BIGINT) AS TEXT)",
    Op.TIDY: f"(FLOOR({{0}} * {_SCALE} + 5e-1) / {_SCALE})",
    "text": "CAST({0} AS TEXT)",
    "exact": "{0}",
    "float": "CAST({0} AS DOUBLE PRECISION)",
    # The literal takes the column's type, and as a number it loses a digit.
    "is typed": "CAST(COALESCE(NULLIF({0}, {0}), '00') AS VARCHAR(60)) <> '00'",
}


class Dialect(NamedTuple):
    key: str  # sqlglot's
    title: str
    lateral: str  # how a step reads the row and the steps before; blank where steps are chained by WITH
    fence: str  # keeps the database from copying a step's formulas into each place that reads them
    templates: Templates
    most_steps: int = 300  # planning takes seconds by then, and minutes at three times as many
    most_terms: int | None = None  # names and constants in one expression

    def call(self, op: Op | CellForm, given: Sequence[str]) -> str:
        if op is Op.CONTAINS:
            return f"{self.call(Op.FIND, given)} > 0"
        if op in (Op.MAX, Op.MIN) and len(given) > 100:  # SQLite takes 127
            return self.call(op, [self.call(op, given[:100]), *given[100:]])
        if op in (Op.FIND, Op.REPLACE):
            given = [self.exact(given[0]), *given[1:]]
        template = self.templates.get(op) or _COMMON[op]
        return template.format(*given, all=", ".join(given), joined=" || ".join(given))

    def exact(self, text: str) -> str:
        return self.call("exact", [text])

    def read(self, reading: Reading, cell: str) -> str:
        if reading == "lacked":  # a database refuses a query on a table without the column
            return "0"
        text = f"NULLIF({self.call(Op.TRIM, [self.call('text', [cell])])}, '')"
        if reading == "stored":
            return f"CASE WHEN {self.call('is typed', [cell])} THEN {self.read('number', cell)} END"
        if reading == "number" and self.key == "sqlite":  # as text it would lose digits
            return f"CASE WHEN typeof({cell}) = 'real' THEN {cell} ELSE {self.call(Op.NUMBER, [text])} END"
        return text if reading == "text" else self.call(Op.NUMBER if reading == "number" else "days", [text])


DIALECTS = {
    each.key: each
    for each in (
        Dialect(
            "sqlite",
            "SQLite 3.35 or later",
            "",
            " LIMIT -1 OFFSET 0",
            {
                "is typed": "typeof({0}) <> 'text'",
                Op.TRIM: f"TRIM({{0}}, CHAR({','.join(map(str, _WHITE_SPACE))}))",
                Op.MAX: "MAX({all})",
                Op.MIN: "MIN({all})",
                Op.CONCAT: "({joined})",
                Op.LENGTH: "LENGTH({0})",
                Op.LEFT: "SUBSTR({0}, 1, {1})",
                Op.RIGHT: "SUBSTR({0}, -({1}))",
                Op.FIND: "INSTR({0}, {1})",
                Op.NUMBER: "CASE WHEN CAST({0} AS REAL) = {0} THEN CAST({0} AS REAL) END",
                "days": "CASE WHEN date(SUBSTR({0}, 1, 10), '+0 days') = SUBSTR({0}, 1, 10) "
                "THEN (strftime('%s', SUBSTR({0}, 1, 19)) + 2209161600) / 864e2 END",
                Op.YEAR: "CAST(strftime('%Y', {0} + 2415018.5) AS REAL)",
                Op.MONTH: "CAST(strftime('%m', {0} + 2415018.5) AS REAL)",
                Op.DAY: "CAST(strftime('%d', {0} + 2415018.5) AS REAL)",
            },
        ),
        Dialect(
            "postgres",
            "PostgreSQL",
            "CROSS JOIN LATERAL",
            "OFFSET 0",
            {
                "text": 'CAST({0} AS TEXT) COLLATE "default"',  # a column's own may ignore letter case
                Op.TRIM: f"REGEXP_REPLACE({{0}}, '^{_POSTGRES_SPACES}|{_POSTGRES_SPACES}$', '', 'g')",
                Op.EXP: "EXP(CAST({0} AS DOUBLE PRECISION))",
                Op.NUMBER: f"CASE WHEN {{0}} ~ {_PLAIN_NUMBER} THEN CAST({{0}} AS DOUBLE PRECISION) END",
                # A cast of what is no date would end the whole query.
                "days": f"CASE WHEN {{0}} ~ {_ISO_MOMENT} THEN CASE WHEN CAST(SUBSTR({{0}}, 9, 2) AS INTEGER) <= "
                "DATE_PART('day', CAST(LEFT({0}, 8) || '01' AS DATE) + INTERVAL '1 month -1 day') "
                "THEN (DATE_PART('epoch', CAST(SUBSTRING({0} FROM '^.{{10}}(?:.[0-9]+(?::[0-9]+)+(?: ?[AaPp][Mm])?)?') "
                "AS TIMESTAMP)) + 2209161600) / 86400 END END",
                Op.YEAR: "DATE_PART('year', DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
                Op.MONTH: "DATE_PART('month', DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
                Op.DAY: "DATE_PART('day', DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
            },
        ),
        Dialect(
            "duckdb",
            "DuckDB",
            "",
            "",
            {
                "text": 'CAST({0} AS TEXT) COLLATE "binary"',
                Op.TRIM: f"REGEXP_REPLACE({{0}}, '^{_DUCKDB_SPACES}|{_DUCKDB_SPACES}$', '', 'g')",
                Op.LENGTH: "LENGTH({0})",
                Op.NUMBER: "CASE WHEN ISFINITE(TRY_CAST({0} AS DOUBLE)) THEN TRY_CAST({0} AS DOUBLE) END",
                "days": "((EPOCH(TRY_CAST(LEFT({0}, 19) AS TIMESTAMP)) + 2209161600) / 864e2)",
                Op.YEAR: "YEAR(DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
                Op.MONTH: "MONTH(DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
                Op.DAY: "DAY(DATE '1899-12-30' + CAST(FLOOR({0}) AS INTEGER))",
            },
        ),
        Dialect(
            "mysql",
            "MySQL 8.0.17 or later",
            "CROSS JOIN LATERAL",
            "LIMIT 1",
            {
                "text": "CAST({0} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_0900_bin",
                "exact": "CONVERT({0} USING utf8mb4) COLLATE utf8mb4_0900_bin",
                "float": "CAST({0} AS DOUBLE)",
                Op.TRIM: "REGEXP_REPLACE({0}, '^[[:space:]]+|[[:space:]]+$', '')",
                "is typed": "CHARSET({0}) = 'binary'",
                Op.LEFT: "LEFT({0}, {1})",
                Op.RIGHT: "RIGHT({0}, {1})",
                Op.MID: "SUBSTR({0}, {1}, {2})",
                Op.FIND: "INSTR({0}, {1})",
                Op.DIGITS: "CAST(CAST({0} AS SIGNED) AS CHAR)",
                Op.NUMBER: f"CASE WHEN {{0}} REGEXP {_PLAIN_NUMBER} THEN CAST({{0}} AS DOUBLE) END",
                "days": f"CASE WHEN {{0}} REGEXP {_ISO_DATE} "
                f"THEN TIMESTAMPDIFF(SECOND, '1899-12-30', LEFT({{0}}, 19)) / 864e2 END",
                Op.YEAR: "YEAR(DATE '1899-12-30' + INTERVAL FLOOR({0}) DAY)",
                Op.MONTH: "MONTH(DATE '1899-12-30' + INTERVAL FLOOR({0}) DAY)",
                Op.DAY: "DAY(DATE '1899-12-30' + INTERVAL FLOOR({0}) DAY)",
            },
            most_steps=60,  # a join has at most 61 tables
        ),
        Dialect(
            "tsql",
            "SQL Server 2022 or later",
            "CROSS APPLY",
            "",
            {
                "text": "CONVERT(NVARCHAR(4000), {0}, 126) COLLATE Latin1_General_100_BIN2",
                "exact": "CONVERT(NVARCHAR(4000), {0}) COLLATE Latin1_General_100_BIN2",
                "float": "CAST({0} AS FLOAT)",
                Op.TRIM: f"TRIM({' + '.join(f'NCHAR({code})' for code in _WHITE_SPACE)} FROM {{0}})",
                Op.LN: "LOG({0})",
                Op.LENGTH: "(LEN(CONCAT({0}, N'.')) - 1)",
                Op.MID: "SUBSTRING({0}, CAST({1} AS INTEGER), CAST({2} AS INTEGER))",
                Op.FIND: "CHARINDEX({1}, {0})",
                Op.POWER: "POWER(CAST({0} AS FLOAT), {1})",
                Op.DIGITS: "CAST(CAST({0} AS BIGINT) AS NVARCHAR(30))",
                Op.NUMBER: "TRY_CAST(NULLIF({0}, N'') AS FLOAT)",
                "days": "(DATEDIFF_BIG(SECOND, '18991230', TRY_CAST(LEFT({0}, 19) AS DATETIME2)) / 864e2)",
                Op.YEAR: "YEAR(DATEADD(DAY, FLOOR({0}), CAST('18991230' AS DATE)))",
                Op.MONTH: "MONTH(DATEADD(DAY, FLOOR({0}), CAST('18991230' AS DATE)))",
                Op.DAY: "DAY(DATEADD(DAY, FLOOR({0}), CAST('18991230' AS DATE)))",
            },
            most_terms=65_535,
        ),
    )
}
