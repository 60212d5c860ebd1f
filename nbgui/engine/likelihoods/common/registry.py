"""The kinds by name. The package's front lists them, so that a kind can ask for the others without importing them."""

import re

from nbgui.engine.likelihoods.common.base import Spec
from nbgui.errors import NbguiError
from nbgui.wording import listed, quoted

KINDS: dict[str, Spec] = {}
_TEXTBOOK_NAMES = {"multinomial": "counts"}


def register(*specs: Spec) -> None:
    """Make these kinds known by their names."""
    KINDS.update((spec.kind, spec) for spec in specs)


def parse_spec(written: str) -> Spec:
    """Read a spec from ``kind`` or ``kind:option=value,...``, or raise ``NbguiError``."""
    kind, _, rest = written.partition(":")
    spec = KINDS.get(_TEXTBOOK_NAMES.get(kind.strip().lower(), kind.strip().lower()))
    if spec is None:
        raise NbguiError(f"There is no kind {quoted(kind)}. The kinds are {listed(list(KINDS), 50)}.")
    given = {}
    # Only a comma before the next name ends a value, which may hold a decimal comma.
    for item in filter(str.strip, re.split(r",(?=\s*[^\W\d]\w*\s*=)", rest.strip(", "))):
        name, equals, value = item.partition("=")
        if not equals:
            raise NbguiError(f"{quoted(item)} is not an option of {spec.kind}. Write each option as name=value.")
        given[name.strip().lower()] = value
    return spec.with_options(**given)
