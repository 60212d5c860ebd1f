import zipfile

from nbgui.teaching.assignments.storage import read_stored
from nbgui.teaching.assignments.tasks import Key, SetQuestion
from tests.teaching.assignments.test_course_sites import MOODLE, SHEETS, work, zipped


def test_from_the_sites_list_to_its_sheet_and_zip(user):
    setting = user.lecturer("set").setting
    user.will_pick(SHEETS / "moodle_worksheet.csv")
    user.press("From a file…")
    setting.questions.show_questions((SetQuestion("confusion", 5),))
    setting.students.appendPlainText("Late <late@example.invalid>")
    user.will_pick(user.folder)
    user.press("Save to a folder…")
    key = read_stored(Key, user.folder / "key.nbkey")
    assert key.assignment.identities[2:] == (("Participant 40", "b2@example.invalid"), ("late@example.invalid",))
    files = {"Student B_40_assignsubmission_file/003 Student B.nbwork": work(user.folder, key.tasks[2], 4)}
    (user.folder / "in.zip").write_bytes(zipped(files))
    view = user.lecturer("mark").marking
    user.will_pick("in.zip")
    user.press("A course site's zip…")
    assert user.read(view.table)[2][:2] == ["Student B (b2@example.invalid)", "4"]
    fill, save_feedback = view.course_site.menu().actions()

    user.will_pick(SHEETS / "moodle_worksheet.csv")
    back = user.will_pick("back.csv")
    fill.trigger()
    user.wait()
    assert back.read_bytes() == MOODLE.replace(b'No submission -  - ",,', b'No submission -  - ",16.00,')
    assert "out of 20" in user.sees(view)
    archive = user.will_pick("back.zip")
    save_feedback.trigger()
    user.wait()
    with zipfile.ZipFile(archive) as opened:
        assert opened.namelist() == ["Student B_40_assignsubmission_file/feedback.html"]

    text = "Student,ID,SIS Login ID,Section,Quiz (1),Sheet (2)\nPoints Possible,,,,5,10\nB,5,b2@example.invalid,A,4,\n"
    (user.folder / "canvas.csv").write_text(text)
    user.will_pick("canvas.csv")
    back = user.will_pick("canvas back.csv")
    fill.trigger()
    user.wait()
    user.press("Fill it in")
    assert back.read_text() == text.replace("4,\n", "4,8.00\n")
