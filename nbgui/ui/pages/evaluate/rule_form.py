"""The decision rule, asked for in plain words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from nbgui.data.cells import number_text, typed_number
from nbgui.engine.decision.decider import LIKELIEST, Decider
from nbgui.engine.decision.rule import LARGEST_COST, NO_RULE, Capacity, Cost, DecisionRule
from nbgui.evaluation.policies import ThresholdSweep
from nbgui.evaluation.routing import is_routing
from nbgui.ui.pages.evaluate.cost_matrix import MOST_CLASSES, CostMatrix
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.basics import STRETCH, Choice, Segments, button, column, holding, label, line_edit, row
from nbgui.ui.widgets.restyle import sized
from nbgui.wording import quoted, share_text, shortened

_METHODS = {"cost": "By cost", "threshold": "Threshold", "capacity": "Capacity"}
_USUAL_REVIEW = 0.8
_MOST_ROWS = 1e9
_ALL_ALIKE = -1  # in place of the class that matters


class RuleForm(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._classes: tuple[str, ...] = ()
        self._rule, self._decider = NO_RULE, LIKELIEST
        self._sweep: ThresholdSweep | None = None
        self.focus = Choice("The class that matters")
        self.focus.chosen.connect(self._choose_focus)
        self.miss = self._field("Cost of a miss", LARGEST_COST, partial(self._set_cost, 0))
        self.false_alarm = self._field("Cost of a false alarm", LARGEST_COST, partial(self._set_cost, 1))
        self.matrix = button("A cost for each kind of mistake…", self._ask_matrix, role="link")
        self.method = Segments("How to decide", _METHODS)
        self.method.chosen.connect(self._choose_method)
        self.threshold = self._field("Threshold in percent", 100, lambda percent: self.set_threshold(percent / 100))
        self.rows = self._field("Rows to act on", _MOST_ROWS, lambda rows: self._set_capacity(rows=round(rows)))
        self.out_of = self._field(
            "Out of how many rows", _MOST_ROWS, lambda rows: self._set_capacity(out_of=round(rows))
        )
        self._implied = label(role="small", wrap=True)
        self._parts: dict[str, QWidget] = {
            "cost": self._implied,
            "threshold": holding(row(label("From a probability of"), STRETCH, self.threshold, label("%"), spacing=4)),
            "capacity": holding(
                row(label("Act on"), STRETCH, self.rows, label("in"), self.out_of, label("rows"), spacing=4)
            ),
        }
        self.reviews = QCheckBox("Send unsure rows to review")
        self.reviews.clicked.connect(lambda on: self._set_review(100 * _USUAL_REVIEW if on else 0))
        self.limit = self._field("Limit for review in percent", 100, self._set_review)
        self._limit = holding(row(label("If no class reaches"), STRETCH, self.limit, label("%"), spacing=4))
        self._error = label(role="warning", wrap=True)
        self.remove = button("Remove the rule", session.remove_rule, role="link")
        self._costs = holding(
            column(
                4,
                label("What does a mistake cost?", "strong"),
                row(label("Missing one"), STRETCH, self.miss),
                row(label("A false alarm"), STRETCH, self.false_alarm),
                spacing=5,
            )
        )
        when = label("When is it predicted?", "strong")
        self._when = holding(column(4, when, self.method, *self._parts.values(), spacing=5))
        self.setLayout(
            column(
                label("Which class matters?", "strong"),
                self.focus,
                self._costs,
                row(self.matrix, STRETCH),
                self._when,
                4,
                self.reviews,
                self._limit,
                self._error,
                row(self.remove, STRETCH),
                STRETCH,
                spacing=5,
            )
        )

    def _field(self, name: str, most: float, apply: Callable[[float], object]) -> QLineEdit:
        made = line_edit(name)
        sized(made.setFixedWidth, 68)

        def take() -> None:
            if not made.isModified():
                return
            made.setModified(False)
            number = typed_number(text := made.text())
            self._error.setVisible(not 0 <= number <= most)
            if 0 <= number <= most:
                apply(number)
            else:
                wanted = "a percentage from 0 to 100" if most == 100 else "a number of 0 or more"
                self._error.setText(f"{quoted(text)} was not used. Type {wanted}.")

        made.editingFinished.connect(take)
        return made

    def show_rule(
        self, classes: Sequence[str], rule: DecisionRule, decider: Decider, sweep: ThresholdSweep | None = None
    ) -> None:
        """A capacity needs the ``sweep`` of held-out rows."""
        if tuple(classes) != self._classes:
            self._classes = tuple(classes)
            alike = {_ALL_ALIKE: "All alike: route each row"} if len(classes) > 2 else {}
            self.focus.offer(alike | {index: shortened(name, 30) for index, name in enumerate(classes)})
        self._rule, self._decider, self._sweep = rule, decider, sweep
        routing = is_routing(classes, rule)
        self.focus.select(_ALL_ALIKE if routing else decider.focus)
        self._costs.setHidden(routing)
        self._when.setHidden(routing)
        pair = decider.mistake_costs()
        for at, field in enumerate((self.miss, self.false_alarm)):
            _fill(field, "" if pair is None else number_text(pair[at]))
            field.setPlaceholderText("varies")
        self.matrix.setVisible((pair is None or len(classes) > 2) and len(classes) <= MOST_CLASSES)
        method = "cost" if rule.threshold is None else "capacity" if rule.capacity and sweep else "threshold"
        self.method.buttons["capacity"].setVisible(sweep is not None)
        self.method.select(method)
        for key, part in self._parts.items():
            part.setVisible(key == method)
        self._implied.setText(_what_costs_come_to(decider))
        _fill(self.threshold, share_text(decider.threshold or 0).removesuffix("%"))
        for field, count in zip((self.rows, self.out_of), rule.capacity or ("", ""), strict=True):
            _fill(field, str(count))
        self.reviews.setChecked(bool(rule.review_below))
        self._limit.setVisible(bool(rule.review_below))
        _fill(self.limit, share_text(rule.review_below or 0).removesuffix("%"))
        self.remove.setVisible(rule != NO_RULE)
        self._error.hide()

    def _change(self, rule: DecisionRule, merge: bool = False) -> None:
        self._rule = rule  # the next change may come before this one is shown
        self._session.change_rule(rule, merge)

    def _choose_focus(self, focus: int) -> None:
        if focus == _ALL_ALIKE:
            self._change(DecisionRule(review_below=self._rule.review_below))
        elif focus != self._decider.focus or is_routing(self._classes, self._rule):
            self._change(self._rule.with_focus(self._classes, self._decider, focus))

    def _set_cost(self, at: int, amount: float) -> None:
        typed = (typed_number(field.text()) for field in (self.miss, self.false_alarm))
        pair = [each if 0 <= each <= LARGEST_COST else 1.0 for each in typed]
        pair[at] = amount
        self._change(self._rule.with_mistakes(self._classes, self._decider.focus, *pair))

    def _ask_matrix(self) -> None:
        CostMatrix(self, self._session, self._classes, self._decider, self._set_costs).show()

    def _set_costs(self, costs: tuple[Cost, ...]) -> None:
        self._change(replace(self._rule, costs=costs, focus=self._classes[self._decider.focus]))

    def _choose_method(self, key: str) -> None:
        cut = self._decider.cut
        if key == "capacity":
            self._set_capacity()
        else:
            self.set_threshold(None if key == "cost" else 0.5 if cut is None else float(f"{cut:.15g}"))

    def set_threshold(self, least: float | None, merge: bool = False) -> None:
        self._change(self._rule.with_threshold(self._classes[self._decider.focus], least), merge)

    def _set_capacity(self, **changes: int) -> None:
        """At first, a tenth of the tested rows."""
        if (sweep := self._sweep) is not None:
            tested = max(round(sweep.acted[-1]), 1)
            rows, out_of = (self._rule.capacity or Capacity(math.ceil(tested / 10), tested))._replace(**changes)
            capacity, name = Capacity(rows, max(out_of, 1)), self._classes[self._decider.focus]
            self._change(self._rule.with_threshold(name, sweep.threshold_for(capacity), capacity))

    def renew_capacity(self) -> None:
        self._set_capacity()

    def _set_review(self, percent: float) -> None:
        self._change(replace(self._rule, review_below=percent / 100 or None))


def _fill(field: QLineEdit, text: str) -> None:
    if not (field.isModified() and field.hasFocus()) and field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)


def _what_costs_come_to(decider: Decider) -> str:
    if decider.costs is None:
        return "While all mistakes cost the same, the likeliest class is predicted."
    if decider.threshold is not None or (cut := decider.cut) is None:
        return "Where it has the least expected cost."
    miss, false_alarm = map(number_text, decider.regrets(decider.focus, 1 - decider.focus))
    return f"From a probability of {false_alarm} ÷ ({miss} + {false_alarm}) = {share_text(cut)}."
