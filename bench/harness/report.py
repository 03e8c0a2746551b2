"""Figures, and how they stand against their floors and targets."""

from dataclasses import dataclass
from typing import Iterator, Optional, Sequence


@dataclass(frozen=True)
class Figure:
    """Higher is better, unless `at_most`. `basis` says what the value was worked out from."""

    name: str
    value: float
    unit: str
    basis: str = ""
    floor: Optional[float] = None
    target: Optional[float] = None
    at_most: bool = False
    digits: int = 2

    def reaches(self, goal: Optional[float]) -> bool:
        return goal is None or (self.value <= goal if self.at_most else self.value >= goal)

    def standing(self) -> str:
        goals = [
            f"{kind} {goal:g} {'met' if self.reaches(goal) else missed}"
            for kind, goal, missed in [("floor", self.floor, "MISSED"),
                                       ("target", self.target, "not met")]
            if goal is not None
        ]
        return ", ".join(goals)

    def __str__(self) -> str:
        line = f"  {self.name:<52}{self.value:>9.{self.digits}f} {self.unit:<11}{self.standing()}"
        return line.rstrip() + (f"\n      {self.basis}" if self.basis else "")


Figures = Iterator[Figure]


def print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    """In Markdown, with the first row as its head."""
    print(f"\n{title}\n")
    for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print("| " + " | ".join(row) + " |", flush=True)
