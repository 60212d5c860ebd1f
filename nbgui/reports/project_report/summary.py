"""The report's first sections: the data, and what the user chose."""

from collections.abc import Iterator

import numpy as np

from nbgui.data.infer.kinds import profile
from nbgui.engine.diagnostics.ranking import separation
from nbgui.engine.explain.explanation import SHARED_COLUMNS
from nbgui.engine.likelihoods.common.base import Spec
from nbgui.engine.likelihoods.common.options import option_text
from nbgui.engine.term_groups import TermGroup
from nbgui.notes import info_kind
from nbgui.project.state import GivenState
from nbgui.project.trained import Trained
from nbgui.reports.document import Block, FactList, Heading, TableBlock
from nbgui.reports.grid import Bar, Cell, Grid
from nbgui.reports.model_choice import model_type_text
from nbgui.reports.model_tables import importance_cell
from nbgui.reports.project_report.cutting import note_lines, top_groups
from nbgui.reports.tuning import linking_text
from nbgui.wording import counted, listed, names, percent, quoted, rounded, shortened

_PRIORS = {
    "rows": "Each class's share of the rows",
    "equal": "Equal for all classes",
    "own": "Set by hand",
    "smoothed": "Each class's share of the rows, smoothed like the counts",
}
_VARIANCES = {"sample": "Sample (divided by n − 1)", "population": "Population (divided by n)"}
_SEPARATION = info_kind(
    "separation", "Separation is how well a column tells the classes apart on its own: 0% is chance, 100% is perfect."
)


def data_blocks(trained: Trained) -> Iterator[Block]:
    """Yield the report's section on the data, with a line for each of the main columns."""
    model = trained.model
    source = trained.state.source
    table = trained.table
    size = f"{model.size} learned from; the project was saved without them"
    if isinstance(trained.state, GivenState):
        size = f"No rows, only the numbers of {counted(len(model.columns), 'column')}"
    elif table is not None:
        size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
    facts = {
        "Size": size,
        "Target": f"{shortened(model.target, 80)}, with {len(model.classes):,} classes: {names(model.classes)}",
        "Frequencies": model.frequency and f"{quoted(model.frequency)}, for {model.size}",
        "Ignored": names(model.left_out, 12),
        "Read as": source.read_as,
        "Source": source.credit,
    }
    groups, cut = top_groups(trained)
    yield Heading("Data")
    yield FactList([(name, shortened(value, 600)) for name, value in facts.items() if value])
    lifts = None if trained.problem is None else separation(model, trained.problem)
    if lines := [_column_line(trained, group, lifts) for group in groups]:
        yield TableBlock(Grid.of(list(lines[0]), [list(line.values()) for line in lines]))
    yield from cut
    yield from note_lines([*([_SEPARATION()] if lines and trained.problem else []), *source.notes, *model.notes])


def _kind_text(spec: Spec) -> str:
    """Name a kind and its changed options in the window's words."""
    options = spec.options()
    changed = [
        f"{options[name].label.lower()}: {dict(options[name].choices).get(value) or option_text(value)}"
        for name, value in spec.changed_options().items()
    ]
    return f"{spec.title} ({'; '.join(changed)})" if changed else spec.title


def _column_line(trained: Trained, group: TermGroup, lifts: np.ndarray | None) -> dict[str, Cell]:
    """Return one group's cells in the table of columns, by their headers."""
    model, table = trained.model, trained.table
    terms = list(group.terms)
    likelihood = model.likelihoods[terms[0]]
    kind = " + ".join(map(model.kind_label, terms))
    line = {
        "Column": Cell(shortened(model.group_title(group), 80 * len(group.columns))),
        "Kind": Cell(shortened(kind, 200)),
    }
    if table is not None and lifts is not None and trained.importances is not None:
        missing = sum(int(table[name].missing.sum()) for name in likelihood.columns)
        distinct = profile(table[likelihood.column]).distinct if len(likelihood.columns) == 1 else None
        share = float(lifts[terms].max())
        line["Missing"] = Cell(f"{missing:,}", missing, "" if missing else "muted")
        line["Distinct"] = Cell() if distinct is None else Cell(f"{distinct:,}", distinct)
        line["Separation"] = Cell(percent(share), share, bar=Bar(0, share))
        strongest = max([trained.importances.max(), *trained.group_importances.values()])
        line["Pull"] = importance_cell(trained.importance_of(group), strongest)
    if model.tuned:
        line["Weight"] = Cell(
            ", ".join(f"{weight:g}" for weight in model.weights[terms]), float(model.weights[terms[0]])
        )
    return line


def settings_blocks(trained: Trained) -> Iterator[Block]:
    """Yield the report's section on the settings."""
    model = trained.model
    settings = trained.state.settings
    chosen = [f"{shortened(name)}: {shortened(_kind_text(spec), 120)}" for name, spec in settings.columns.items()]
    smoothing = f"{rounded(settings.alpha)} is added to every count" if settings.alpha else "None"
    if settings.m is not None:
        smoothing = f"The m-estimate with {settings.smoothing}: each column's α is m over its number of values"
    yield Heading("Settings")
    if isinstance(trained.state, GivenState):
        priors = "As given" if model.prior_rule in ("rows", "given") else _PRIORS[model.prior_rule]
        yield FactList([("Smoothing", smoothing if trained.state.has_counts else "None"), ("Priors", priors)])
        return
    yield FactList(
        [
            ("Smoothing (α)", smoothing),
            ("Variance", _VARIANCES[settings.variance]),
            ("Priors", _PRIORS[model.prior_rule]),
            ("Model", model_type_text(model)),
            *([("Linked terms", f"{linking_text(model)} {SHARED_COLUMNS()}")] if model.links else []),
            *([("Lone values", "No word or name is learned from one row alone")] if model.drop_lone else []),
            ("Kinds", f"Chosen for {listed(chosen)}; any others are guessed" if chosen else "All guessed"),
            *((f"Step {number}", str(step)) for number, step in enumerate(settings.steps, 1)),
        ]
    )
