import pandas as pd
import pytest

from nbgui.data.column import Column
from nbgui.data.infer.kinds import guess_kind, profile
from nbgui.data.infer.target import guess_target
from nbgui.data.io.frames import table_from_frame
from nbgui.data.io.read import read_text

PROSE = {
    "short": ["great movie", "I loved it", "boring and far too long", "not good", "what a waste of time"],
    "shorter": ["Loved it!", "Too long.", "Great fun!", "Dull.", "Not for me."],
    "capitals": [f"YOU HAVE WON A {prize} SO CALL US NOW" for prize in ("CAR", "BOAT", "PRIZE", "HOLIDAY")],
    "german": ["Der Film war sehr gut", "Die Handlung ist leider langweilig", "Ich mag die Musik nicht"],
    "chinese": ["这部电影非常好看，我很喜欢", "剧情太无聊了，浪费时间", "演员的表演很精彩", "不推荐大家去看这部片子"],
    "japanese": ["とても面白い映画でした。", "退屈だった。", "音楽が素晴らしい！"],
    "thai": ["หนังเรื่องนี้สนุกมากและนักแสดงเก่ง", "เนื้อเรื่องน่าเบื่อและยาวเกินไป", "ฉันชอบเพลงประกอบของหนังเรื่องนี้"],
    "repeated": [f"the {n}th film of the series was no better than the one before it" for n in range(4, 200)] * 5,
}
NOT_PROSE = {
    "names": [
        f"Holm, Mrs. Peter James ({name} Mary van Dyke)"
        for name in ["Ada", "Bea", "Cat", "Dot", "Eve", "Fay", "Gil", "Hat"]
    ],
    "chinese names": ["王小明", "李华", "张伟", "刘芳芳", "陈静"],
    "codes": [f"STON/O {n}. 31012{n}" for n in range(30)],
    "addresses": [f"{n} Mill Lane, Little Compton, North Yorkshire YO{n} 4AB" for n in range(1, 40)],
    "lower-case addresses": [f"{n} rue de la gare, 7500{n} paris" for n in range(1, 40)],
    "chinese addresses": [f"北京市朝阳区建国路{n}号" for n in range(1, 40)],
    "long labels": ["I agree with most of what was said", "I do not agree with any of it", "I have no view"] * 4,
    "many long labels": [f"works in the {chr(97 + n)} wing of the main building" for n in range(26)] * 10,
}


@pytest.mark.parametrize("case", PROSE)
def test_prose_is_text(case):
    assert guess_kind(Column.of_texts("a", PROSE[case])) == "text"
    assert guess_kind(table_from_frame(pd.DataFrame({"a": PROSE[case]}))["a"]) == "text"


@pytest.mark.parametrize("case", NOT_PROSE)
def test_names_codes_and_labels_are_not(case):
    assert guess_kind(Column.of_texts("a", NOT_PROSE[case])) != "text"


def test_the_name_of_a_column_settles_a_doubt():
    values = ["Great Fun", "Dull", "Too Long", "Dull"]
    assert guess_kind(Column.of_texts("Customer reviews", values)) == "text"
    assert guess_kind(Column.of_texts("Verdict", values)) == "categorical"
    assert guess_kind(Column.of_texts("review", ["very good", "very bad"] * 5)) == "categorical"


def test_text_is_not_the_target_and_gets_no_notes_on_spelling():
    reading = read_text("mood,review\nup,I loved it\nup,i loved it\ndown,far too long\ndown,far too long!\nup,\n")
    found = profile(reading.table["review"])
    assert (found.kind, found.missing, found.distinct) == ("text", 1, 4)
    assert guess_target(reading.table) == "mood"
    assert not reading.notes
