"""Sets and marks an assignment. Run as a script, it does so with every phrase in the program's sources changed."""

import ast
import json
import re
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path

KEPT = Path(__file__).parent / "kept"
PHRASE = re.compile(r"[A-Z][a-z]+\b|[μσ] |.*[a-z] [a-z]", re.S)
STORED_NAMES = ("mark_sheets.py", "earlier_marks.py", "storage.py", "migrations.py")


class RewordingLoader(SourceFileLoader):
    """Puts its line's number before each phrase, so that no two phrases that were equal still are."""

    def get_code(self, name):
        tree = ast.parse(self.get_source(name))
        for node in ast.walk(tree):
            text = node.value if isinstance(node, ast.Constant) else None
            if isinstance(text, str) and "\n" not in text and PHRASE.match(text):
                node.value = f"¡{node.lineno} {text}"
        return compile(tree, self.path, "exec")


class RewordingFinder:
    @staticmethod
    def find_spec(name, path, target=None):
        if not name.startswith(("nbgui.teaching.assignments.", "nbgui.teaching.practice.")):
            return None
        spec = PathFinder.find_spec(name, path)
        if Path(spec.origin).name not in STORED_NAMES:
            spec.loader = RewordingLoader(name, spec.origin)
        return spec


def mirrored(value):
    """Swaps a with z, b with y and so on, which turns the alphabetical order round."""
    if isinstance(value, dict):
        return {mirrored(name): mirrored(each) for name, each in value.items()}
    if isinstance(value, list):
        return [*map(mirrored, value)]
    if not isinstance(value, str):
        return value
    return re.sub("[a-z]", lambda found: chr(ord("a") + ord("z") - ord(found[0])), value.lower())


def typed_answers(question, factor, digits):
    """Every box off by the factor, but each second line right, so that slips are carried on."""
    lines = [[step for step in steps if step.is_asked] for _, steps in question.lines]
    numbers = [step.value * (1 if at % 2 else factor) for at, steps in enumerate(lines) for step in steps]
    return [*(f"{number:.{digits}g}" for number in numbers), question.verdict or "Because."]


def outcome(folder):
    """Returns the codes and marks, and marks again over the workbooks in the folder."""
    from nbgui.teaching.assignments.collecting import mark_class
    from nbgui.teaching.assignments.drawing import draw
    from nbgui.teaching.assignments.grading import graded
    from nbgui.teaching.assignments.quizzes import tolerance
    from nbgui.teaching.assignments.saving_marks import save_marks
    from nbgui.teaching.assignments.solving import solve_task
    from nbgui.teaching.assignments.storage import read_stored
    from nbgui.teaching.assignments.tasks import Assignment, Key, SetQuestion

    kinds = ("categorical", "gaussian", "text", "given", "confusion")
    key = draw(Assignment("H", "", ("Ada", "Bo"), (*map(SetQuestion, kinds), SetQuestion("free", 4, "Why?")), seed=3))
    solved = solve_task(key.tasks[0])
    marks = []
    for factor, digits in ((1, 3), (1, 1), (1.004, 3), (1.5, 4), (100, 3)):
        for question in graded(key.tasks[0], [typed_answers(each, factor, digits) for each in solved]):
            boxes = sorted((box.kind.name, box.earned, box.slip.name if box.slip else "") for box in question.boxes)
            marks.append((question.score, boxes))
    workbooks = []
    for version in (1, 2):
        marked = mark_class(read_stored(Key, KEPT / f"format-{version}.nbkey"), KEPT)
        saved = save_marks(marked, folder / f"marks-{version}.xlsx")
        workbooks.append((saved.marked.results[0].total, len(saved.warnings)))
    same = {
        "codes": [task.code for task in key.tasks],
        "marks": marks,
        "tolerances": sorted(f"{tolerance(step):.5g}" for question in solved for step in question.asked),
        "workbooks": workbooks,
    }
    words = [solved[0].stored.target, solved[0].prompt, solved[0].asked[0].hint, solved[4].stored.title]
    return json.loads(json.dumps([same, words]))


if __name__ == "__main__":
    sys.meta_path.insert(0, RewordingFinder)
    from nbgui.teaching.practice.synthetic import all_themes

    for themes in all_themes().values():
        themes[:] = [{name: mirrored(value) for name, value in theme.items()} for theme in themes]
    print(json.dumps(outcome(Path(sys.argv[1]))))
