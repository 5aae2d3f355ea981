"""The spellings of one name."""

import re


def words(name: str) -> str:
    """ParaView's label for a name: MergePoints gives "Merge Points"."""
    return re.sub(r"(?<=[^A-Z ])(?=[A-Z])", " ", name)


def member(name: str) -> str:
    """MergePoints gives mergePoints."""
    return name[0].lower() + name[1:]


def snake(name: str) -> str:
    """ComputeQCriterion gives compute_q_criterion."""
    return re.sub(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def enumerator(text: str, enumeration: str) -> str:
    """The choice "Runge-Kutta 4-5" gives RungeKutta45, and the choice "2D" of Dimension gives Dimension2d."""
    joined = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", text))
    return joined if joined[:1].isalpha() else enumeration + joined


def number(value: float) -> str:
    """The shortest text that reads back as the same number, in C++, XML or the manual."""
    return re.sub(r"e([-+])0", r"e\1", repr(value)).removesuffix(".0")
