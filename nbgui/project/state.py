"""Everything that the user has put into a piece of work. Models and results are derived from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from nbgui.data.io.options import ImportOptions
from nbgui.data.io.reading import Reading
from nbgui.data.table import Table
from nbgui.engine.settings import Settings

Query = Mapping[str, str]


@dataclass(frozen=True)
class Source:
    """Where the table came from and how it was read."""

    name: str
    path: str | None = None
    options: ImportOptions = field(default_factory=ImportOptions)  # the user's overrides only
    summary: str = ""
    notes: tuple[str, ...] = ()
    credit: str = ""  # an example's origin and licence
    encoding: str | None = None  # that the file was read in, guessed or not

    @classmethod
    def of(cls, name: str, path: str | None, options: ImportOptions, reading: Reading) -> "Source":
        return cls(name, path, options, reading.summary, reading.notes, encoding=reading.used.encoding)


@dataclass(frozen=True)
class SavedQuery:
    name: str
    values: Query


@dataclass(frozen=True)
class ProjectState:
    source: Source
    table: Table | None  # None in a project saved without its rows
    target: str | None
    settings: Settings = field(default_factory=Settings)
    queries: tuple[SavedQuery, ...] = ()

    def with_target(self, target: str | None) -> "ProjectState":
        """Own priors name the old target's classes, so they go."""
        settings = self.settings
        if target != self.target and isinstance(settings.priors, Mapping):
            settings = replace(settings, priors=None)
        return replace(self, target=target, settings=settings)

    def trains_like(self, other: "ProjectState") -> bool:
        return self.table is other.table and (self.target, self.settings) == (other.target, other.settings)
