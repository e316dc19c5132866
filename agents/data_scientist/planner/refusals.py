"""Reasons for having no plan that tell the orchestrator whom to try next."""

from agents.language.text import Inexpressible


class BeyondPlans(Inexpressible):
    """The data may hold the answer, but no typed plan computes it."""


class Untracked(Inexpressible):
    """The question hangs on something that the person's data does not hold."""


class NotAboutFigures(Inexpressible):
    """The question asks for something other than a figure from wearable data."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message)
        self.kind = kind
