"""A quoted "NA" is a value in a file that leaves its gaps bare."""

import pytest

from nbgui import NaiveBayes, read_table
from nbgui.data.io.options import ImportOptions
from nbgui.data.io.read import read_text

ROWS = '"NA",1.5,"no"\n"EU",NA,"yes"\nNA,2.5,"yes"\n"NA",3.5,"no"\n"EU",4.5,"yes"\n"EU",6,"no"\n"EU",7,"no"\n'
FROM_R = f'"region","km","y"\n{ROWS}'


def gaps(text, name="region", **options):
    return read_text(text, ImportOptions(**options)).table[name].missing.nonzero()[0].tolist()


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("mark", ["NA", "NULL", "n/a"])
def test_only_the_bare_mark_is_a_gap(separator, mark):
    text = FROM_R.replace(",", separator).replace("NA", mark)
    assert (gaps(text), gaps(text, "km")) == ([2], [1])
    assert read_text(text).table["region"].categories()[1] == ("EU", mark)


@pytest.mark.parametrize("options", [{"as_written": "quoted:region"}, {"missing": ["NA"]}])
def test_the_user_can_make_it_a_gap(options):
    assert gaps(FROM_R, **options) == [0, 2, 3]


def test_a_file_that_quotes_its_gaps_has_no_such_value():
    text = "".join(",".join(f'"{cell}"' for cell in row.replace('"', "").split(",")) + "\n" for row in FROM_R.split())
    assert (gaps(text), gaps(text, "km")) == ([0, 2, 3], [1])


def test_a_mark_inside_a_cell_is_left_alone():
    table = read_text(f'{FROM_R}"a,""NA"",b",1,"no"\n').table
    assert table["region"].text(7) == 'a,"NA",b'


def test_the_value_counts_in_python_and_a_bare_mark_in_queries_does_not(tmp_path):
    (tmp_path / "t.csv").write_text(FROM_R)
    (tmp_path / "q.csv").write_text('"region"\n"EU"\nNA\n')
    table = read_table(tmp_path / "t.csv")
    model = NaiveBayes().fit(table[["region"]], table.y)
    # For NA, no has 4/7 × 3/6 and yes has 3/7 × 1/4.
    assert model.predict_proba(table[["region"]])[0, 0] == pytest.approx(8 / 11)
    assert model.predict_proba(read_table(tmp_path / "q.csv"))[1, 0] == pytest.approx(4 / 7)
