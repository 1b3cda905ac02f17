"""The kinds of question. Whatever depends on a question's kind is asked of `kind_of(question)`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar, Literal

from blindpair.errors import Invalid
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import KindName, Question
from blindpair.wording import counted, quoted


class Kind(ABC):
    """A question, with the rules of its kind."""

    scale: ClassVar[Literal["nominal", "ordinal", "multiple", "interval"]] = "nominal"
    """The level of measurement, from which the statistics take distances, strata and the headline."""
    has_codes: ClassVar[bool] = True
    several: ClassVar[bool] = False
    """An answer is a set of codes, so an export gives each code its own column."""

    def __init__(self, question: Question) -> None:
        self.question = question

    @abstractmethod
    def check(self, choice: Choice, field: str | None = None) -> Choice:
        """A person's choice in its stored form. Unlike a machine's label, it must be exact."""

    @abstractmethod
    def describe(self) -> str:
        """What a coder is asked for, such as "one of 8 codes"."""

    def codes_in(self, choice: Choice) -> list[str]:
        """The ids of the codes in a stored choice. A number has none."""
        return choice if isinstance(choice, list) else [choice] if isinstance(choice, str) else []

    def wording(self, choice: Choice) -> str:
        """A stored choice as coders read it."""
        codes, order = self.question.codes, self.question.order
        return "; ".join(codes[order[code]].label for code in self.codes_in(choice))

    def accepts(self, earlier: "Kind") -> bool:
        """Whether choices made under an earlier version of the question can be carried into this one."""
        return earlier.has_codes and (self.several or not earlier.several)

    def carry(self, choice: Choice, mapping: Mapping[str, str]) -> Choice:
        """A choice stored under an earlier version, in this one. `mapping` says what each code became."""
        return mapping[str(choice)]

    def _known(self, codes: list[str], field: str | None) -> list[str]:
        if unknown := [code for code in codes if code not in self.question.order]:
            raise Invalid(
                f"{quoted(unknown)} is not a code of the question {quoted([self.question.id])}. "
                f"Use {quoted(self.question.order)}.",
                field=field,
            )
        return codes


class Single(Kind):
    def check(self, choice: Choice, field: str | None = None) -> Choice:
        if isinstance(choice, list):
            raise Invalid(
                f"The question {quoted([self.question.id])} takes one code, not a list.", field=field
            )
        return self._known([str(choice)], field)[0]

    def describe(self) -> str:
        return f"one of {counted(len(self.question.codes), 'code')}"


class Ordinal(Single):
    scale = "ordinal"

    def describe(self) -> str:
        return f"one of {counted(len(self.question.codes), 'ordered code')}"


class Multiple(Kind):
    scale = "multiple"
    several = True

    def check(self, choice: Choice, field: str | None = None) -> Choice:
        question = self.question
        codes = question.in_order(self._known(choice if isinstance(choice, list) else [str(choice)], field))
        if len(codes) > 1 and (alone := [c for c in codes if c in question.exclusive]):
            raise Invalid(
                f"The code {quoted(alone)} is exclusive. Give it alone, or leave it out.", field=field
            )
        return codes

    def describe(self) -> str:
        return f"any of {counted(len(self.question.codes), 'code')}"

    def carry(self, choice: Choice, mapping: Mapping[str, str]) -> Choice:
        return self.question.in_order(mapping[code] for code in self.codes_in(choice))


class Number(Kind):
    scale = "interval"
    has_codes = False

    def check(self, choice: Choice, field: str | None = None) -> Choice:
        if isinstance(choice, str | list) or (number := self.within(choice)) is None:
            raise Invalid(f"The question {quoted([self.question.id])} takes {self.describe()}.", field=field)
        return number

    def within(self, number: float) -> float | None:
        """The number's one stored form, in which 7.0 is 7. None if it is off the scale."""
        low, high = self.question.bounds
        return _plain(number) if low <= number <= high else None

    def describe(self) -> str:
        low, high = map(_plain, self.question.bounds)
        return f"a number from {low} to {high}"

    def wording(self, choice: Choice) -> str:
        return str(choice)

    def accepts(self, earlier: Kind) -> bool:
        # A 7 out of 10 is not a 7 out of 100.
        return not earlier.has_codes and earlier.question.bounds == self.question.bounds

    def carry(self, choice: Choice, mapping: Mapping[str, str]) -> Choice:
        return choice


KINDS: Mapping[KindName, type[Kind]] = {
    "single": Single,
    "ordinal": Ordinal,
    "multiple": Multiple,
    "number": Number,
}


def kind_of(question: Question) -> Kind:
    """The rules for checking, carrying and wording a question's answers.

    >>> score = kind_of(Question(id="score", kind="number", minimum=0, maximum=100))
    >>> score.describe(), score.check(72.0)
    ('a number from 0 to 100', 72)
    """
    return KINDS[question.kind](question)


def _plain(number: float) -> float:
    return int(number) if number == int(number) else number
