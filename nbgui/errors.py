"""The exceptions that cross layers."""


class NbguiError(ValueError):
    """A mistake that the user can mend. The message names the cause and the mend."""


class RuleMisfit(NbguiError):
    """The decision rule names a class that is not there."""


class Cancelled(Exception):
    """Long work was asked to stop."""
