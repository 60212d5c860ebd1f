"""What tuning did to a model."""

import numpy as np

from nbgui.engine.model import Model
from nbgui.engine.tuning.text_options import TUNED_TEXT
from nbgui.notes import info_kind
from nbgui.project.trained import Trained
from nbgui.reports.grid import Cell, Grid
from nbgui.reports.model_tables import importance_cell
from nbgui.wording import counted, listed, shortened

_WITH = info_kind("with-text-options", "With {changes}")


def tuning_grid(trained: Trained, importances: np.ndarray) -> Grid:
    """List what tuning did to each term, the most important first. A column that says nothing keeps its weight."""
    model = trained.model
    table = trained.table
    rows = []
    for index in np.argsort(-importances, kind="stable").tolist():
        importance = float(importances[index])
        kind = model.kind_label(index)
        likelihood = model.likelihoods[index]
        weight = float(model.weights[index])
        picked = bool(likelihood.chosen)
        remark = likelihood.remark
        if remark is not None and remark.kind == TUNED_TEXT:
            kind = _WITH(changes=remark.arguments.get("changes", "")).text
        elif picked and table is not None:
            guessed = trained.state.settings.guess_for(table[likelihood.columns[0]]).label
            picked = guessed != kind
            kind = f"{guessed} → {kind}" if picked else kind
        effect = "left out" if not weight else "counts less" if weight < 0.8 else "counts more" if weight > 1.25 else ""
        effect = "new" if likelihood.linked and weight else effect
        rows.append(
            [
                Cell(likelihood.name, tone="accent" if likelihood.linked else ""),
                Cell(kind, None, "" if picked or likelihood.linked else "muted", remark.text if remark else ""),
                Cell(f"{int(not likelihood.linked)} → {weight:g}", weight),
                Cell(effect if importance or not weight else "adds nothing", tone="muted"),
                importance_cell(importance, importances.max()),
            ]
        )
    return Grid.of(["Term" if model.links else "Column", "Kind", "Weight", "", "Pull"], rows)


def linking_text(model: Model, importances: np.ndarray | None = None) -> str:
    """Say which columns count together, the strongest first."""
    links = [index for index in model.links if model.weights[index]]
    if not links:
        return "No linked term gains enough on held-out rows, so the columns are still weighed one by one."
    links = links if importances is None else sorted(links, key=lambda index: -importances[index])
    groups = [
        *{
            frozenset(each): each for each in (model.likelihoods[index].columns for index in links) if len(each) > 1
        }.values()
    ]
    text = f"{counted(len(links), 'linked term was', 'linked terms were')} added"
    if not groups:
        return f"{text}, each a second look at one column."
    told = "; ".join(listed([shortened(model.labels.column(name), 40) for name in group]) for group in groups[:4])
    return f"{text}. These count together: {told}{f'; and {len(groups) - 4} more' * (len(groups) > 4)}."
