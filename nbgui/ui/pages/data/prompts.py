"""What the Data page asks where a guess would be a gamble."""

from functools import partial

from nbgui.data.infer.target import target_candidates
from nbgui.project.state import TableState
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets.notices import Fix, Message
from nbgui.wording import shortened


def choose_target(session: Session, name: str) -> None:
    state = session.table_state
    if state is not None and name in state.column_names:
        session.change("change of target", state.with_target(name))


def target_prompt(session: Session, state: TableState) -> Message:
    likely = target_candidates(state.table)
    how = "Pick a likely one here, or any other under Predict." if likely else "Choose it under Predict."
    fixes = (Fix(shortened(name, 24), partial(choose_target, session, name)) for name in likely)
    return Message(f"Which column do you want to predict? {how}", False, tuple(fixes))
