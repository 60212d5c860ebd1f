"""Where the shipped resources are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel or a bundle holds them inside the package, a checkout beside it.
_INSTALLED = (_PACKAGE / "resources").is_dir()
_ROOT = _PACKAGE if _INSTALLED else _PACKAGE.parent


def resource(*parts: str) -> Path:
    return _ROOT.joinpath("resources", *parts)


def manual() -> Path:
    """The folder of Markdown pages that Help shows."""
    return _ROOT / "docs"
