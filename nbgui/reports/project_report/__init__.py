"""A whole piece of work as one document. Each section is a module."""

from collections.abc import Mapping
from datetime import date

from nbgui.evaluation.model_comparison import Comparison
from nbgui.evaluation.runs import Run
from nbgui.progress import SILENT, Progress
from nbgui.project.trained import Trained
from nbgui.reports.document import Document
from nbgui.reports.project_report.evaluation import evaluation_blocks
from nbgui.reports.project_report.model import model_blocks
from nbgui.reports.project_report.queries import query_blocks
from nbgui.reports.project_report.summary import data_blocks, settings_blocks
from nbgui.wording import quoted, shortened


def project_report(
    trained: Trained,
    query: Mapping[str, str],
    run: Run | None = None,
    comparison: Comparison | None = None,
    progress: Progress = SILENT,
) -> Document:
    """Without a ``run``, one of 10 folds is made."""
    blocks = [
        *data_blocks(trained),
        *settings_blocks(trained),
        *model_blocks(trained),
        *query_blocks(trained, query, progress.part(0, 0.1)),
        *evaluation_blocks(trained, run, comparison, progress.part(0.1, 1)),
    ]
    subtitle = f"A model of {quoted(trained.model.target)} · {date.today()} · Naive Bayes Workbench"
    return Document(shortened(trained.state.source.name, 120), blocks, subtitle)
