import pytest

from nbgui.data.column import Column
from nbgui.data.io.codebook import read_codebook
from nbgui.data.labels import Labels
from nbgui.data.table import Table
from nbgui.errors import NbguiError
from nbgui.notes import texts_of

TABLE = Table(
    (Column.of_texts("SEX", "1212"), Column.of_texts("INC", "1233"), Column.of_texts("AGE", ["20", "31", "45", "50"]))
)
COLUMNS = {"SEX": "Sex", "INC": "Income, monthly"}
VALUES = {"SEX": {"1": "male", "2": "female"}, "INC": {"1": "None", "2": "under 1,000", "3": "Total"}}
LAYOUTS = {
    "name and label": ('variable,label\nSEX,Sex\nINC,"Income, monthly"', COLUMNS, {}),
    "no header": ("sex\tSex\ninc\tIncome, monthly", COLUMNS, {}),
    "with types": (
        'No,Name,Type,Description\n1,SEX,categorical,Sex\n2,INC,ordered levels,"Income, monthly"',
        COLUMNS,
        {},
    ),
    "a line a value": (
        "column;value;label\nSEX;1;male\nSEX;2;female\nINC;01;None\nINC;02;under 1,000\nINC;03;Total",
        {},
        VALUES,
    ),
    "name once": ("Name;Wert;Text\nSEX;1;male\n;2;female\nINC;1;None\n;2;under 1,000\n;3;Total", {}, VALUES),
    "label above": (
        "name;code;label\nSEX;;Sex\n;1;male\n;2;female\nINC;;Income, monthly\n;1;None\n;2;under 1,000\n;3;Total",
        COLUMNS,
        VALUES,
    ),
    "two labels": (
        "Variable;Variable label;Value;Value label\nSEX;Sex;1;male\n;;2;female\n"
        "INC;Income, monthly;1;None\n;;2;under 1,000\n;;3;Total",
        COLUMNS,
        VALUES,
    ),
    "lists": (
        'Field,Question,Answers\nSEX,Sex,"1=male, 2=female"\n'
        'INC,"Income, monthly","1 = None; 2 = under 1,000; 3 = Total"',
        COLUMNS,
        VALUES,
    ),
    "lists alone": ('SEX,"1, male | 2, female"\nINC,"1: None\n2: under 1,000\n3: Total"', {}, VALUES),
}


def read(tmp_path, text):
    (tmp_path / "book.csv").write_text(text + "\n")
    return read_codebook(tmp_path / "book.csv", TABLE)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_read(tmp_path, layout):
    text, columns, values = LAYOUTS[layout]
    book = read(tmp_path, text)
    assert book.labels == Labels(columns, values)
    assert [note.kind.key for note in book.notes] == ["codebook-matched", "codebook-unlisted"]


def test_what_does_not_match_is_named_and_lends_no_labels_to_the_column_above(tmp_path):
    book = read(tmp_path, "name,value,label\nSEX,1,male\n,9,refused\n,1,man\nJOB,1,nurse\n,2,cook")
    assert book.labels.values == {"SEX": {"1": "male", "9": "refused"}}
    assert texts_of(book.notes)[1:] == [
        "In the codebook, but not in the table: “JOB”.",
        "In the table, but with no label in the codebook: “INC” and “AGE”.",
        "These values have a label, but no row has them: SEX = 9.",
        "These have several labels, and the first is used: SEX = 1.",
    ]


@pytest.mark.parametrize("text", ["name,label\nJOB,Work", "SEX,INC,AGE\n1,2,30\n2,1,40"])
def test_another_table_is_refused(tmp_path, text):
    with pytest.raises(NbguiError, match="no label for any column"):
        read(tmp_path, text)


def test_equal_labels_are_told_apart_and_one_labelled_code_is_no_scale():
    labels = Labels({"a": "Age", "b": "Age"}, {"a": {"99": "refused"}})
    assert (labels.column("a"), labels.value("a", "99.0"), labels.value("a", "98")) == ("Age (a)", "refused", "98")
    assert labels.scale("a", (18, 99)) == []
