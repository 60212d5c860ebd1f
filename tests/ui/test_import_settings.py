import zipfile

from nbgui.ui.dialogs.import_settings import ImportDialog
from nbgui.ui.self_test.formats import a_web_page_in_a_zip


def test_a_zipped_page_opens(user):
    a_web_page_in_a_zip(user)


def test_a_file_of_a_zip_is_chosen_and_its_encoding_stays_open(user, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        archive.writestr("train.csv", "soil,crop\nloam,oats\nclay,rye\n")
        archive.writestr("test.xls", "<table><tr><th>rain<th>crop<tr><td>007<td>oats<tr><td>012<td>rye</table>")
    user.open((tmp_path / "both.zip").read_bytes(), "crops.zip")
    user.command("import settings")
    dialog = user.window.findChild(ImportDialog)
    assert dialog.encoding.isEnabled() and dialog.separator.isEnabled()
    user.choose(dialog.sheet, "test.xls")
    assert dialog.encoding.isEnabled() and not dialog.separator.isEnabled()
    user.press("Use these settings", dialog)
    assert user.session.require_table().table.names == ("rain", "crop")
