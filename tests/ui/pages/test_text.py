import pytest

from nbgui.engine.likelihoods import parse_spec
from nbgui.ui.pages.model.state import ModelPageState

REVIEWS = (
    "review,stars,y\n"
    "It was a good film with a good cast,5,pos\n"
    "A charming story<br>that is not dull at all,4,pos\n"
    "This is a dull film and I hated it,1,neg\n"
    "What a bad and dull story it was,2,neg\n"
)
GLOVE = "good 1 0.5\ncharming 2 -1\ndull -1 2\nbad -3 0.25\nawful -2 2\n"


@pytest.fixture
def detail(user):
    user.open(REVIEWS)
    user.session.page_state(ModelPageState).columns = ("review",)
    return user.go("model").detail


def test_a_word_is_found_and_leads_to_its_texts(user, detail):
    user.type(detail.part.search, "dull")
    assert [line[0] for line in user.read(detail.table)][:-1] == ["dull"]
    page = user.click_cell(detail.table, 0, 0)
    assert page.rows.count.text() == "3 rows"
    assert user.click_cell(detail.table, 0, 2).rows.count.text() == "1 row"
    assert user.read(page.rows.view)[0][1] == "A charming story<br>that is not [dull] at all"


def test_a_switch_changes_the_preview_and_can_be_undone(user, detail):
    user.press("Cleaning")
    detail.cleaning.row.setValue(2)
    user.choose(detail.cleaning.options.controls["roots"], "stem")
    assert "story<br>that" in detail.cleaning.stages.toPlainText()
    assert "charm · stori · not · dull" in detail.cleaning.stages.toPlainText()
    user.command("undo")
    assert "stori" not in detail.cleaning.stages.toPlainText()


def test_markup_in_a_query_is_shown_as_text(user, detail):
    page = user.go("predict")
    user.type(page.form.editors["review"], "<b>good</b> zebra <img src=x>")
    assert "<b>good</b> zebra <img src=x>" in page.panel.words.toPlainText()
    assert page.answer.explanation.prediction == "pos"


def test_a_very_long_text_is_shaded_in_part_and_counted_in_full(user, detail):
    page = user.go("predict")
    page.form.editors["review"].setPlainText("good " * 3_000 + "dull " * 9_000)
    user.wait()
    assert "The rest of the text is used too" in page.panel.words.toPlainText()
    assert page.answer.explanation.prediction == "neg"


def test_a_file_of_texts_is_predicted_and_explained(user, detail):
    page = user.go("predict")
    user.will_pick("new.csv", "review\nsuch a good cast\nit is bad and dull\n")
    user.press("Predict a file…")
    assert page.results.scored.predictions.posterior.winners.tolist() == [1, 0]
    user.click_cell(page.results.table, 1, 0)
    assert "it is bad and dull" in page.results.panel.words.toPlainText()


def test_the_vector_file_is_offered_only_for_embeddings(user, detail):
    controls = detail.kinds.options.controls
    assert not controls["file"].isVisible()
    pytest.importorskip("gensim")
    user.will_pick("glove.txt", GLOVE)
    user.choose(controls["vectors"], "embedding")
    user.click(controls["file"].pick)
    assert user.session.trained.model.likelihoods[0].describe().title == "5 word vectors from glove.txt"
    assert not controls["dimensions"].isVisible()


def test_a_project_trains_again_after_its_vector_file_is_gone(user, detail):
    vectors = user.folder / "glove.txt"
    vectors.write_text(GLOVE)
    user.session.change_kinds({"review": parse_spec(f"text:vectors=embedding,file={vectors}")})
    user.wait()
    user.will_pick("saved.nbgui")
    user.command("save")
    vectors.unlink()
    user.open(None, "saved.nbgui")
    user.session.change_settings("change of variance", variance="population")
    user.session.page_state(ModelPageState).columns = ("review",)
    assert "“glove.txt” was not found" in user.sees(user.go("model"))
    page = user.go("predict")
    user.type(page.form.editors["review"], "awful")
    assert page.answer.explanation.prediction == "neg"


def test_saving_without_rows_says_that_the_words_stay(user):
    user.example("spam")
    user.will_pick("model.nbgui")
    user.command("save model")
    user.click(user.dialog().confirm)
    assert "The model itself contains the words of" in user.sees()


def test_two_compared_classes_differ_by_more_than_their_colour(user):
    user.open(REVIEWS + "It is an odd one and a long one,3,odd\n")  # neg and pos are the first class and the third
    page = user.go("predict")
    user.type(page.form.editors["review"], "good cast but bad, dull and hated")
    found = [page.panel.words.document().find(word) for word in ("good", "bad")]
    assert [each.charFormat().fontUnderline() for each in found] == [True, False]
