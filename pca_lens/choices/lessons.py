"""Choices on the Learn pages."""

from dataclasses import dataclass

from pca_core.declaration import setting


@dataclass(frozen=True)
class LessonsView:
    first_column: str | None = setting(None, refers_to="columns")
    second_column: str | None = setting(None, refers_to="columns")
    angle: int = 0
    flipped: bool = False

    unit_column: str | None = setting(None, refers_to="columns")
    unit_power: int = 0

    jacobi_columns: tuple[str, ...] | None = setting(None, refers_to="columns")
    step: int = 0

    target: str | None = setting(None, refers_to="columns")
