"""The errors that rldm raises on purpose. Their messages are written for the user."""

from collections.abc import Sequence


class RldmError(ValueError):
    """Input that rldm cannot use. The message says where, what, and how to mend it."""


class TooLargeError(RldmError):
    """Input past a stated limit, or a method that cannot run at this size."""


class ChoiceNeededError(RldmError):
    """Ambiguous input that one reading choice would settle.

    Each interface names its own control for `choice`: an option, an argument or a widget.
    """

    def __init__(
        self, message: str, choice: str, options: Sequence[str] = (), or_else: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.choice = choice
        self.options = options
        self.choices = choice, *or_else  # any of which would do
