"""`nbgui predict` scores a file that has the true classes."""


def test_the_scores_are_a_note(nbgui, tmp_path):
    (tmp_path / "old.csv").write_text("plan,gone\n" + "a,no\nb,yes\n" * 5)
    (tmp_path / "new.csv").write_text("plan,gone\na,no\nb,yes\nb,no\na,no\nb,\n")
    nbgui("train", "old.csv", "--target", "gone", "-o", "model.nbgui")
    said = " ".join(nbgui("predict", "model.nbgui", "new.csv").err.split())
    assert "4 rows have their true class, and the accuracy on them is 75" in said
    assert "learned from" not in said
