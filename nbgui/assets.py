"""Where the shipped resources are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel or a bundle holds them inside the package, a checkout beside it.
_INSTALLED = (_PACKAGE / "resources").is_dir()
_RESOURCES = (_PACKAGE if _INSTALLED else _PACKAGE.parent) / "resources"


def resource(*parts: str) -> Path:
    return _RESOURCES.joinpath(*parts)
