import subprocess
import sys

from nbgui.ui.self_test import cause_of_failure, core, texts


def test_the_self_test_holds_and_keeps_screenshots(tmp_path):
    command = [
        sys.executable,
        "-c",
        "from nbgui.cli import main; main()",
        "self-test",
        "--screenshots",
        tmp_path / "new",
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "new" / "tennis-predict.png").read_bytes().startswith(b"\x89PNG")


def test_a_module_left_out_of_a_bundle_is_named(user, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgui.figures.waterfall", None)
    assert "nbgui.figures.waterfall" in cause_of_failure(core.play_tennis, user)
    user.window.fault_dialog.close()


def test_a_wrong_number_is_named(user, monkeypatch):
    monkeypatch.setattr("nbgui.engine.model.add_term", lambda *_: None)
    assert "the product is" in cause_of_failure(core.play_tennis, user)


def test_a_bundle_must_lack_the_portuguese_lemmas_and_no_others(user, monkeypatch):
    supported = "simplemma.strategies.dictionaries.dictionary_factory.SUPPORTED_LANGUAGES"
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert "Portuguese" in cause_of_failure(texts.stop_words_stems_and_lemmas, user)
    monkeypatch.setattr(supported, {"de", "en", "es", "fr", "it", "nl", "ru"})
    assert not cause_of_failure(texts.stop_words_stems_and_lemmas, user)
    monkeypatch.setattr(supported, {"de", "en", "es", "it", "nl", "ru"})
    assert "French" in cause_of_failure(texts.stop_words_stems_and_lemmas, user)
