"""The archive has no Portuguese dictionary, and a project may have been made where there is one."""

from nbgui.project.file import load_project


def test_a_project_that_needs_it_names_the_mend(nbgui, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("text,y\nos gatos comem,a\nas casas caem,b\n", "utf-8")
    nbgui("train", "a.csv", "--target=y", "--column=text=text:roots=lemma,language=portuguese", "-o", "a.nbgui")
    assert nbgui("explain", "a.nbgui", "text=gato", "--json").json["prediction"] == "a"
    monkeypatch.setattr("simplemma.strategies.dictionaries.dictionary_factory.SUPPORTED_LANGUAGES", {"en"})
    said = nbgui("explain", "a.nbgui", "text=gato", status=2).err
    assert "no lemmas for Portuguese" in said and "Use stems" in said
    assert load_project(tmp_path / "a.nbgui").state.table.names == ("text", "y")
