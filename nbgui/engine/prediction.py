"""Scoring a whole table, a chunk of rows at a time."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from nbgui.data.table import Table
from nbgui.engine.block_scores import BlockScorer
from nbgui.engine.drift import drift_note, drifts
from nbgui.engine.inputs import far_outside
from nbgui.engine.likelihoods.common.base import Status, TermScores
from nbgui.engine.likelihoods.common.block_sums import blocks
from nbgui.engine.model import Model, columns_of
from nbgui.engine.posterior import Posterior
from nbgui.errors import NbguiError
from nbgui.language import in_english
from nbgui.messages import tr, tr_context
from nbgui.notes import Note, NoteKind, first_of, info_kind, warning_kind
from nbgui.progress import SILENT, Activity, Progress
from nbgui.wording import listed, names

_CELLS_A_CHUNK = 98_304  # rows × classes; small enough to stay in the processor's cache
_FEWEST_ROWS_A_CHUNK = 6_000  # numpy is twice as slow along shorter runs


TABLE_LACKS = warning_kind(
    "table-lacks", "The table does not have {columns:quoted}, so every row is predicted from the other columns."
)
_UNSEEN = info_kind(
    "unseen-rows",
    "{count} row has a value that was never seen in training; the other columns decide.",
    "{count} rows have a value that was never seen in training; the other columns decide.",
)
_SELDOM_SEEN = info_kind(
    "seldom-seen-rows",
    "{count} row has a value that occurs in at most one training row; the other columns decide.",
    "{count} rows have a value that occurs in at most one training row; the other columns decide.",
)
_INVALID = info_kind(
    "invalid-rows",
    "{count} row has a value that its column cannot take; the other columns decide.",
    "{count} rows have a value that its column cannot take; the other columns decide.",
)
_OUTSIDE = info_kind(
    "outside-rows",
    "{count} row has a number far outside the training values, where the model only guesses.",
    "{count} rows have a number far outside the training values, where the model only guesses.",
)
_OUTSIDE_GIVEN = info_kind(
    "outside-given-rows",
    "{count} row has a number far outside the given curves, where the model only guesses.",
    "{count} rows have a number far outside the given curves, where the model only guesses.",
)
FOR_REVIEW = info_kind(
    "for-review-rows",
    "{count} row has the note “review”, because no class is certain enough.",
    "{count} rows have the note “review”, because no class is certain enough.",
)
_TIED = info_kind(
    "tied-rows",
    "{count} row has a tie; the higher prior, then the first class, was taken.",
    "{count} rows have a tie; the higher prior, then the first class, was taken.",
)
_UNDECIDED = info_kind(
    "undecided-rows",
    "{count} row has no prediction, because every class is ruled out; smoothing above 0 fixes zero counts.",
    "{count} rows have no prediction, because every class is ruled out; smoothing above 0 fixes zero counts.",
)


@dataclass(frozen=True, eq=False)
class Predictions:
    """The posteriors of a table's rows, with what was skipped or doubtful in them."""

    model: Model
    aligned: Table
    posterior: Posterior
    skipped: dict[str, np.ndarray]  # each row's status, for the columns that skipped any
    absent: tuple[str, ...]
    readings: tuple[Note, ...] = ()  # notes on columns that could be read in two ways
    unmatched: tuple[Note, ...] = ()  # notes on rows without a partner in a second table

    def __len__(self) -> int:
        return len(self.posterior.log_joint)

    def label(self, row: int) -> str:
        """Return the name of a row's predicted class, or a blank if it is undecided."""
        winner = self.posterior.winners[row]
        return self.model.classes[winner] if winner >= 0 else ""

    def rows_with(self, status: Status) -> np.ndarray:
        """Tell for each row whether some column skipped its value with this status."""
        found = np.zeros(len(self), dtype=bool)
        for statuses in self.skipped.values():
            found |= statuses == status
        return found

    @cached_property
    def scale_doubts(self) -> dict[str, Note]:
        """This maps each column whose numbers as a whole are unlike its training values to a warning."""
        spans = ((name, field.span) for name, field in self.model.fields.items() if field.span)
        found = {name: self.model.format_of(name).scale_doubt(self.aligned[name], span) for name, span in spans}
        return {name: doubt for name, doubt in found.items() if doubt}

    @cached_property
    def outside(self) -> dict[str, np.ndarray]:
        """Tell, by column, which rows lie far outside the training values. Columns with a scale doubt are left out."""
        spans = ((n, field.span) for n, field in self.model.fields.items() if field.span and n not in self.scale_doubts)
        found = ((name, far_outside(self.aligned[name].numbers, span)) for name, span in spans)
        return {name: rows for name, rows in found if rows.any()}

    @cached_property
    def any_outside(self) -> np.ndarray:
        """Tell for each row whether any of its numbers lies far outside the training values."""
        return np.any([np.zeros(len(self), dtype=bool), *self.outside.values()], axis=0)

    def doubts(self) -> list[Note]:
        """Return the notes on columns that could be read in two ways, or whose scale is unlike training's."""
        return [*self.readings, *self.scale_doubts.values()]

    @cached_property
    def flagged(self) -> np.ndarray:
        """Tell for each row whether it has a note."""
        found = self.posterior.undecided | self.posterior.tied | self.posterior.for_review | self.any_outside
        for statuses in self.skipped.values():
            found |= statuses != Status.USED
        return found

    @cached_property
    def _vetoes(self) -> dict[int, list[str]]:
        """This maps each undecided row to the names of the terms that rule a class out in it."""
        rows = np.flatnonzero(self.posterior.undecided)
        vetoes: dict[int, list[str]] = {row: [] for row in rows.tolist()}
        for index, scores in self.model.term_scores(self.aligned.take(rows)):
            for row in rows[np.isneginf(scores.log).any(axis=1) & (self.model.weights[index] > 0)].tolist():
                vetoes[row].append(self.model.likelihoods[index].name)
        return vetoes

    @in_english()
    def row_note(self, row: int) -> str:
        """Return ``shown_row_note`` as files have it, which is the same in every language."""
        return self.shown_row_note(row)

    def shown_row_note(self, row: int) -> str:
        """Say what was skipped in a row, and whether it is tied, undecided or for review."""
        if not self.flagged[row]:
            return ""
        notes = [tr_context("a row's note", "review")] if self.posterior.for_review[row] else []
        if self.posterior.tied[row]:
            leaders = np.flatnonzero(self.posterior.leaders[row])
            notes.append(tr("tie: {classes}", classes=[self.model.classes[label] for label in leaders]))
        if self.posterior.undecided[row]:
            notes.append(tr("undecided: every class is ruled out by {columns}", columns=listed(self._vetoes[row], 10)))
        skipped: dict[int, list[str]] = {}
        for name, statuses in self.skipped.items():
            if statuses[row]:
                skipped.setdefault(statuses[row], []).append(name)
        notes += [_skipped_note(status, listed(columns, 10)) for status, columns in sorted(skipped.items())]
        if outside := [name for name, rows in self.outside.items() if rows[row]]:
            if self.model.from_given_numbers:
                notes.append(tr("far outside the given curves: {columns}", columns=listed(outside, 10)))
            else:
                notes.append(tr("far outside the training values: {columns}", columns=listed(outside, 10)))
        return "; ".join(notes)

    def notes(self, lacks: NoteKind = TABLE_LACKS) -> list[Note]:
        """Return the notes on the whole table: absent columns, drift, and how many rows have each sort of trouble."""
        notes = [lacks(columns=first_of(self.absent, 20))] if self.absent else []
        notes += [*self.unmatched, *self.doubts()]
        stale = {note.arguments["file"] for note in self.unmatched if note.is_warning}  # their blanks are explained
        looked_up = (name for name, step in self.model.steps.looked_up.items() if step.match.file_name in stale)
        unfed = self.model.steps.reached_from([*self.absent, *looked_up])
        if shifted := drifts(self.model, self.aligned, {*unfed, *self.scale_doubts}):
            notes.append(drift_note(shifted))
        for rows, kind in (
            (self.rows_with(Status.UNSEEN), _SELDOM_SEEN if self.model.drop_lone else _UNSEEN),
            (self.rows_with(Status.INVALID), _INVALID),
            (self.any_outside, _OUTSIDE_GIVEN if self.model.from_given_numbers else _OUTSIDE),
            (self.posterior.for_review, FOR_REVIEW),
            (self.posterior.tied, _TIED),
            (self.posterior.undecided, _UNDECIDED),
        ):
            if count := int(rows.sum()):
                notes.append(kind(count=count))
        return notes


def row_chunks(rows: int, classes: int) -> list[slice]:
    """Cut the rows into slices whose scores fit in the processor's cache."""
    step = max(_CELLS_A_CHUNK // classes, _FEWEST_ROWS_A_CHUNK)
    return [*blocks(rows, step)]


def _skipped_note(status: int, columns: str) -> str:
    """Word the note that names a row's skipped columns as missing, unseen or invalid."""
    if status == Status.MISSING:
        return tr("missing: {columns}", columns=columns)
    if status == Status.UNSEEN:
        return tr("unseen: {columns}", columns=columns)
    return tr("invalid: {columns}", columns=columns)


def predict(model: Model, table: Table, progress: Progress = SILENT) -> Predictions:
    """Score every row of a table, and return the (rows, classes) posteriors with the verdicts and notes.

    Columns match by name, and are read as they were in training. An absent column, or a missing, unseen or invalid
    value, is skipped for every class. A table that has none of the model's columns raises ``NbguiError``.
    """
    aligned, absent = model.align(table)
    if absent and len(absent) == len(aligned.columns):
        raise NbguiError(
            tr(
                "The table has none of the model's columns. It needs some of {needed}, but has {found}. Check its "
                "header row.",
                needed=names(list(model.inputs), 10),
                found=names(table.names, 10),
            )
        )
    aligned, readings = model.conformed(aligned)
    readings += [warning() for warning in dict.fromkeys(each.warning for each in model.likelihoods) if warning]
    rows = len(table)
    conformed = aligned
    aligned = model.prepared(conformed, rows)
    counted = (name for group in model.counted_groups for name in group.columns)
    unmatched = tuple(model.steps.unmatched_notes(conformed, counted)) if model.steps.looked_up else ()
    log_joint = model.start_sum(rows)
    scorer = BlockScorer(model, aligned)
    skipped = scorer.skipped

    def note_skipped(chunk: slice, part: Table, index: int, scores: TermScores) -> None:
        """Record in which rows of a chunk one term skipped each of its columns."""
        likelihood = model.likelihoods[index]
        for name, status in likelihood.statuses(columns_of(likelihood, part), scores).items():
            if status.any():
                if name not in skipped:
                    skipped[name] = np.zeros(rows, dtype=np.int8)
                skipped[name][chunk] = np.maximum(skipped[name][chunk], status)

    for chunk, terms in scorer.add(log_joint, row_chunks(rows, len(model.classes))):
        progress.report(chunk.start / rows, Activity.PREDICTING)
        if terms:
            part = aligned.take(chunk)
            model.add_terms(log_joint[chunk], part, terms, partial(note_skipped, chunk, part))
    skipped = {name: skipped[name] for name in model.columns if name in skipped}
    return Predictions(model, aligned, model.normalised(log_joint), skipped, tuple(absent), tuple(readings), unmatched)
