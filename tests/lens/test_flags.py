"""Declared settings as flags, and back."""

from dataclasses import dataclass, fields

import pytest

from pca_core import InputError, ReadOptions, Settings
from pca_core.declaration import declarations, forgetting, setting, validate
from pca_lens.choices import Choices
from pca_lens.choices.export import ExportView
from pca_lens.cli.arguments import parser, read_options, settings
from pca_lens.cli.flags import as_flags, manual_table

TYPED = [
    *("--no-standardize", "--variance", "0.8", "--missing", "pca", "--log", "a b", "--log", "c"),
    *("--leave-out", "1", "--leave-out", "9", "--set-aside", "d", "--reverse", "e"),
    *("--normalize", "snv", "--smooth", "11,2,1", "--log-offset", "0.5", "--top", "20", "--pareto"),
    *("--categories", "--replace-zeros", "--keep", "3", "--rotate", "promax", "--flip", "2"),
    *("--remove-effect", "f", "--protect", "g", "--robust"),
    *("--separator", ";", "--decimal", ",", "--header-row", "0", "--encoding", "cp1258"),
    *("--sheet", "12", "--no-transpose", "--role", "a=b=group", "--keep-codes", "--totals", "none"),
    *("--without-rule", "rank", "--long", 'id,"what, exactly",value', "--skip-hidden"),
    "--dash-is-zero",
]
SETTINGS = Settings(
    False, 0.8, "pca", ("a b", "c"), (0, 8), ("d",), ("e",), "snv", (11, 2, 1), 0.5, 20, True, True,
    True, 3, "promax", (2,), remove_effect=("f",), protect=("g",), robust=True,
)  # fmt: skip
READING = ReadOptions(
    ";", ",", 0, "cp1258", "12", False, {"a=b": "group"}, False, "none", ("rank",),
    ("id", "what, exactly", "value"), True, dash_is_zero=True,
)  # fmt: skip


def parsed(*words):
    arguments = parser().parse_args(["fit", "table.csv", *words])
    return settings(arguments), read_options(arguments)


def test_every_flag_sets_its_field():
    assert parsed() == (Settings(), ReadOptions())
    assert parsed(*TYPED) == (SETTINGS, READING)
    assert parsed("--log", "--keep", "noise", "--separator", "tab") == (
        Settings(log=True, keep="noise"),
        ReadOptions(separator="\t"),
    )


def test_values_are_written_as_they_are_typed():
    assert [
        word
        for owner in (SETTINGS, READING)
        for entry in declarations(type(owner))
        for word in as_flags(entry, getattr(owner, entry.name))
    ] == TYPED


@pytest.mark.parametrize(
    "words", ["--smooth 11,2", "--top many", "--role a", "--role a=boss", "--missing guess"]
)
def test_a_flag_that_cannot_be_read_is_named(words, capsys):
    with pytest.raises(SystemExit):
        parsed(*words.split())
    assert f"argument {words.split()[0]}:" in capsys.readouterr().err


@pytest.mark.parametrize(
    "values",
    [
        *({"keep": 0}, {"keep": True}, {"keep": "most"}, {"top": 1}, {"top": 2.5}),
        *({"missing": None}, {"rotate": "oblimin"}, {"flipped_axes": (0,)}, {"smooth": (4, 2, 0)}),
        *({"smooth": (5, 2)}, {"log_offset": float("nan")}, {"variance": 0}),
    ],
)
def test_a_value_that_the_declaration_excludes_is_refused(values):
    with pytest.raises(InputError):
        Settings(**values)


@pytest.mark.parametrize("owner", [Settings, ReadOptions])
def test_the_manual_has_a_row_for_every_field(owner):
    names = [row.split("`")[1] for row in manual_table(owner).splitlines()[2:]]
    assert names == [entry.name for entry in fields(owner)]


def test_a_new_setting_needs_only_its_declaration():
    @dataclass(frozen=True)
    class Weighted:
        weights: str | None = setting(None, "--weights COLUMN", "Weigh rows.", refers_to="columns")
        folds: int = setting(5, minimum=2)

        def __post_init__(self):
            validate(self, "bad_setting")

    assert "| `weights` | `--weights COLUMN` | `None` | Weigh rows. |" in manual_table(Weighted)
    assert forgetting(Weighted("w"), ["columns"], unless={"w"}.__contains__) == Weighted("w")
    assert forgetting(Weighted("w"), ["columns"]) == Weighted()
    with pytest.raises(InputError, match="folds"):
        Weighted(folds=1)


def test_rows_are_forgotten_on_every_page_and_columns_stay():
    kept = {"log": ("a",), "colour": "b"}
    export = ExportView(labelled_rows=(1,))
    choices = Choices().changed(**kept, left_out_rows=(2,), picked_row=3, export=export)
    assert forgetting(choices, ["rows"]) == Choices().changed(**kept)
