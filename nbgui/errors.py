"""The exceptions that cross layers."""


class NbguiError(ValueError):
    """A mistake that the user can mend. The message names the cause and the mend."""


class Cancelled(Exception):
    """Long work was asked to stop."""
