"""Results that are keyed on a function and its arguments."""

import numpy as np
import pytest

from pca_core.notices import InputError, refusal
from pca_lens.server.caches import Memo


def recorded(calls, *values, refuses=False):
    calls["count"] += 1
    if refuses:
        raise refusal("no", "No.")


def test_a_call_is_made_again_only_for_other_arguments():
    memo, calls, array = Memo(), {"count": 0}, np.zeros(3)
    for values, count in [
        ((1, ["a"], array), 1),
        ((1, ["a"], array), 1),
        ((2, ["a"], array), 2),
        ((1, ["b"], array), 3),
        ((1, ["a"], np.ones(3)), 4),
        ((1, ["a"], array), 4),
    ]:
        memo.call(recorded, calls, *values)
        assert calls["count"] == count


def test_a_refusal_is_kept_like_a_result():
    memo, calls = Memo(), {"count": 0}
    assert memo.attempt(recorded, calls, refuses=True).code == "no"
    with pytest.raises(InputError):
        memo.call(recorded, calls, refuses=True)
    assert calls["count"] == 1


def test_a_closure_is_not_cached_since_its_inputs_are_hidden():
    with pytest.raises(TypeError, match="top of a module"):
        Memo().call(lambda: 1)
