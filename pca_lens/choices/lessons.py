"""Choices on the Learn pages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LessonsView:
    first_column: str | None = None
    second_column: str | None = None
    angle: int = 0
    flipped: bool = False

    unit_column: str | None = None
    unit_power: int = 0

    jacobi_columns: tuple[str, ...] | None = None
    step: int = 0

    target: str | None = None
