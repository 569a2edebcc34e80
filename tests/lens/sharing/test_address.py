import pytest

from pca_core import ReadOptions, Settings
from pca_lens.choices import Choices, View
from pca_lens.sharing.address import from_address, from_parameters, to_address, to_parameters


def test_defaults_leave_the_address_clean():
    assert to_parameters(Choices()) == {}


@pytest.mark.parametrize("name", ["", "null", "2020", "true", '"giá" & ý'])
def test_every_kind_of_choice_comes_back(name):
    choices = Choices(
        ReadOptions(separator="\t", header_row=0, transpose=True, roles={name: "group"}),
        Settings(False, 0.75, "pca", (name,), (3, 9)),
    ).changed(colour=name, x=3, arrows=True, picked_row=0, jacobi_columns=(name,), level=0.99)
    assert from_parameters(to_parameters(choices)) == (choices, ())


def test_a_bad_value_is_named_and_the_rest_is_kept():
    choices, unusable = from_parameters(
        {"variance": "7", "missing": "guess", "x": "[", "standardize": "false", "utm": "mail"}
    )
    assert choices == Choices(settings=Settings(standardize=False))
    assert unusable == ("variance", "missing", "x")


def test_an_address_says_from_which_defaults_it_differs():
    choices = Choices(view=View(y=3))
    address = to_address("wine", choices, Choices())
    assert from_address(address, "wine", Choices()) == (choices, ())
    older = from_address({"sample": "wine", "y": "3"}, "wine", Choices())[0].view
    assert (older.y, older.arrows, older.stretch) == (3, False, True)
    assert to_address("wine", Choices(), Choices()) == {"sample": "wine"}


def test_no_two_choices_share_a_parameter():
    names = [field.name for field, _value in Choices().flat_fields()]
    assert len(names) == len(set(names))
    assert not {"sample", "v", "lang", "link", "table", "delete"} & set(names)
