"""What the Explore page remembers of the open table."""

from dataclasses import dataclass


@dataclass
class ExplorePageState:
    view: str = "nomogram"
    nomogram_classes: tuple[str, ...] = ()  # a class and its rival, once the user has chosen
    map_columns: tuple[str, ...] = ()
