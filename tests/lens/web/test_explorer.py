"""The scene that the app sends, against scikit-learn; and what it does with the reports."""

import numpy as np
import pytest

from pca_core import Settings
from pca_lens.choices import Choices, View
from pca_lens.server import jobs
from pca_lens.web.reports import Change, Report, catch_up
from scripts.explorer import text_of
from tests.lens.explorer import headline, screen, tell
from tests.lens.tables import answer, csv_of, factors, labelled, scores_of, shares
from tests.lens.web.test_app import app_with

FRAME = labelled(50, 6)


@pytest.fixture(scope="module")
def app():
    return app_with(csv_of(FRAME))


@pytest.mark.parametrize("standardize", [True, False])
def test_every_position_of_both_controls_has_its_sentences_and_scores(app, standardize):
    expected = shares(FRAME, standardize)
    for target in (50, 77, 95, 100):
        shown = screen(app, standardize=standardize, target=target)
        assert shown.headline == answer(FRAME, standardize, target / 100)
        kept = shown.line["kept"]
        in_plane = expected[[c for c in (1, 3) if c < kept]].sum() / expected[:kept].sum()
        assert f"{in_plane:.1%} of what is kept" in shown.plane(4, 2)["shares"][str(kept)]
        assert len(shown.parts[shown.kept["loadings"]]["weak"]) == 6 * kept
    for number, scores in enumerate(scores_of(FRAME, standardize).T, 1):
        sent = shown.scores(number)
        np.testing.assert_allclose(sent * np.sign(sent @ scores), scores, atol=1e-5 * scores.std())


@pytest.mark.parametrize("rotate", [None, "varimax"])
def test_the_server_finds_the_signs_that_the_browser_has_already_shown(rotate):
    settings = Settings(rotate=rotate, variance=0.8, flipped_axes=(1, 2))
    app = app_with(csv_of(FRAME), Choices(settings=settings))
    path = [{"standardize": False, "target": 99}, {"standardize": True, "target": 80}]
    foreseen = [screen(app, **choices) for choices in path]
    for choices, expected in zip(path, foreseen, strict=True):
        for name, value in choices.items():
            tell(app, name, value)
        chosen = app.session_state["visit"].choices.settings
        anew = screen(app_with(csv_of(FRAME), Choices(settings=chosen)))
        for number in (1, 2):
            np.testing.assert_allclose(anew.scores(number), expected.scores(number), atol=1e-4)
    assert chosen == settings


def test_colours_mark_the_groups_and_the_gaps_and_left_out_rows_follow_the_others():
    frame = labelled(30).assign(beside=np.r_[np.nan, np.arange(29.0) % 7 + 0.5])
    settings = Settings(left_out_rows=(3,), left_out_columns=("beside",))
    shown = screen(
        app_with(csv_of(frame), Choices(settings=settings, view=View(show_left_out=True)))
    )
    order = [*range(3), *range(4, 30), 3]
    assert shown.rows["positions"].tolist() == order
    assert shown.rows["states"].tolist() == [0] * 29 + [2]
    site, beside = shown.colour("site"), shown.colour("beside")
    names = sorted(set(frame["site"]))
    assert text_of(site["legend"]) == " ".join(names)
    assert [names[code] for code in site["codes"][:29]] == frame["site"][order[:29]].tolist()
    assert text_of(beside["legend"]) == "6.5 0.5 (no value)"
    assert np.corrcoef(beside["codes"][1:29], frame["beside"][order[1:29]])[0, 1] > 0.999


def test_scores_beyond_a_float32_arrive_whole():
    frame = factors(20, 3) * 1e60
    shown = screen(app_with(csv_of(frame), Choices(settings=Settings(standardize=False))))
    np.testing.assert_allclose(shown.scores(1), scores_of(frame, False)[:, 0], rtol=1e-5)


def test_that_nothing_rises_above_noise_is_a_doubt_but_a_count_is_not(app):
    def doubt(app):
        return text_of(screen(app).parts[f"{screen(app).stem}|noise"]["alert"])

    noise = factors(80, 6) * 0 + np.random.default_rng(3).normal(size=(80, 6))
    assert doubt(app_with(csv_of(noise))).startswith("No component rises above noise")
    assert doubt(app) == ""


def test_peoples_text_is_never_markup():
    tag = "<img src=x onerror=alert(1)>"
    frame = labelled().rename(columns={"m0": tag, "site": f'"{tag}'})
    frame[f'"{tag}'] = frame[f'"{tag}'] + tag
    frame[tag] *= 1000
    chosen = Choices(
        settings=Settings(standardize=False, axis_names=(tag,)), view=View(shape=f'"{tag}')
    )
    shown = screen(app_with(csv_of(frame), chosen))
    markup = [
        *shown.index["html"].values(),
        *(shown.fit[name] for name in ("alerts", "notices")),
        *(part["legend"] for part in (shown.rows, shown.colour(f'"{tag}'))),
        shown.parts[f"{shown.kept['axes']}|options"],
        str([shown.parts[shown.kept["loadings"]]["figure"], shown.plane(1, 2)["figure"]]),
    ]
    assert tag in shown.alerts
    assert [text for text in markup if "<img" in text] == []


def test_a_report_counts_once_and_only_for_its_own_table_and_with_sound_values():
    app = app_with(csv_of(FRAME))
    visit = app.session_state["visit"]
    table = str(visit.table_key)
    bad = [("target", 101), ("target", "all"), ("x", "1"), ("outline", "blob"), ("leave_out", 3)]
    changes = [Change(1, "another", "standardize", False), Change(2, table, "target", 100)]
    changes += [Change(3 + n, table, name, value) for n, (name, value) in enumerate(bad)]
    catch_up(visit, Report(changes=tuple(changes)))
    assert visit.choices == Choices(settings=Settings(variance=1))
    visit.change_settings(variance=0.6)
    catch_up(visit, Report(changes=tuple(changes)))
    assert headline(app.run()) == answer(FRAME, target=0.6)


def test_actions_on_rows_are_undone_one_by_one_and_the_slider_stays():
    app = app_with(csv_of(FRAME))
    for row in (4, 9):
        tell(app, "leave_out", {"question": {"id": 1, "row": row}})
    tell(app, "target", 99)
    assert headline(app) == answer(FRAME.drop(index=[4, 9]), target=0.99)
    assert headline(tell(app, "undo")) == answer(FRAME.drop(index=4), target=0.99)
    assert headline(tell(app, "undo")) == answer(FRAME, target=0.99)
    assert screen(app).index["html"]["undo"] == ""


def test_in_a_crowd_the_controls_are_at_hand_and_other_axes_come_when_chosen(monkeypatch):
    monkeypatch.setattr(jobs, "CROWD", 0)
    app = app_with(csv_of(FRAME))
    shown = screen(app, standardize=False, target=60)
    assert shown.headline == answer(FRAME, False, 0.6)
    assert {f"{shown.stem}|noise", f"{shown.fit['rows']}|names"} <= shown.parts.keys()
    with pytest.raises(KeyError):
        shown.plane(4, 2)
    tell(app, "x", 4)
    assert screen(app).plane(4, 2)["ranges"]
    sent, scores = screen(app).scores(4), scores_of(FRAME, True)[:, 3]
    np.testing.assert_allclose(np.abs(sent), np.abs(scores), atol=1e-5)
