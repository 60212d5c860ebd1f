import pytest

from nbgui.data.column import Column
from nbgui.data.io.frames import frame_from_table, table_from_frame
from nbgui.data.io.read import read_text
from nbgui.engine.likelihoods import KINDS
from nbgui.engine.settings import Settings

BINS = "binned:method=mdl"
SPIKE = [0] * 51 + [1.5 * n for n in range(1, 50)]
GUESSES = [
    ("overdue", SPIKE, BINS),
    ("overdue", SPIKE * 50, BINS),
    ("overdue", SPIKE[:-1], "gaussian"),
    ("overdue", [*SPIKE[1:], 99], "gaussian"),
    ("flag", [0] * 90 + [1] * 10, "categorical"),
    ("Customer ID", ["CU-1", "CU-2", "CU-3"] * 30, "ignore"),
    ("patient_id", [1, 2, 3] * 30, "ignore"),
    ("Patient No.", [11, 52, 3] * 30, "ignore"),
    ("has ID", ["yes", "no"] * 30, "categorical"),
    ("ID type", ["passport", "licence"] * 30, "categorical"),
    ("paid", [1, 2, 3] * 30, "categorical"),
    ("zip code", range(10_001, 10_400, 7), "categorical"),
    ("ShipPostcode", range(10_001, 10_400, 7), "categorical"),
    ("zip population", range(10_001, 10_400, 7), "gaussian"),
    ("diag", ["008.45", "250.1", "428"] * 3, "categorical"),
    ("share", ["0.45", "250.1", "428"] * 3, "gaussian"),
    ("pets", ["cat, dog", "dog", "cat", "dog, fish"] * 30, "choices"),
    ("city", ["Austin, TX", "Dallas, TX", "Reno, NV"] * 30, "categorical"),
    ("city", ["Austin, TX", "Dallas, TX", "London"] * 30, "categorical"),
    ("smokes", ["Yes, often", "Yes, rarely", "No"] * 30, "categorical"),
    ("review", ["Der Film ist toll und die Musik auch.", "Die Handlung war nicht gut."], "text:stopwords=german"),
    ("review", ["Le film est beau et la musique aussi.", "Je ne suis pas content du son."], "text:stopwords=french"),
    ("review", ["La trama es lenta y los actores no.", "Me gusta el final de la obra."], "text:stopwords=spanish"),
    ("review", ["Это был хороший фильм и я рад.", "Он не для меня, но она рада."], "text:stopwords=russian"),
    ("review", ["The war was lost and men die.", "It is a film about a hat."], "text"),
    ("review", ["great fun great cast", "dull plot dull cast", "die hard fans"], "text"),
]


@pytest.mark.parametrize(("name", "values", "spec"), GUESSES, ids=lambda each: str(each)[:20])
def test_guess(name, values, spec):
    assert str(Settings().spec_for(Column.of_texts(name, map(str, values)))) == spec


@pytest.mark.parametrize(
    ("name", "rows", "first", "kind"),
    [
        ("hours", 8, True, "ignore"),
        ("hours", 7, True, "gaussian"),
        ("hours", 8, False, "gaussian"),
        ("Doc", 4, True, "ignore"),
        ("Example No.", 4, True, "ignore"),
    ],
)
def test_a_first_column_that_counts(name, rows, first, kind):
    lines = [(name, "y"), *((str(row + 1), "ab"[row % 2]) for row in range(rows))]
    table = read_text("\n".join(",".join(line if first else line[::-1]) for line in lines)).table
    frame = frame_from_table(table)
    frame.attrs.clear()
    assert [Settings().spec_for(each[name]).kind for each in (table, table_from_frame(frame))] == [kind, kind]


def test_a_role_tuning_and_kept_guesses():
    column = Column.of_texts("overdue", map(str, SPIKE))
    assert Settings().spec_for(column.with_info(role="ignore")).kind == "ignore"
    assert Settings(tune=True).spec_for(column).kind == "auto"
    assert Settings(guesses={"overdue": KINDS["gaussian"]}).spec_for(column).kind == "gaussian"
