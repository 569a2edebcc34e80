import re

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from scripts.browser import ROOT, settle, upload
from tests.browser.actions import chart, choose, click, press, slider

APARTMENTS = pd.read_csv(ROOT / "data/apartments.csv")


def test_the_turning_axis_peaks_at_pc1_and_the_sign_flips(server, visit):
    page = visit(f"{server.url}/new_axes?first_column=rooms&second_column=floor")
    correlation = APARTMENTS["rooms"].corr(APARTMENTS["floor"])
    expect(page.get_by_text("This axis keeps 50.0% of the two")).to_be_visible()
    press(page, "Turn to PC1")
    expect(slider(page, "Angle of the axis")).to_have_value("45" if correlation > 0 else "135")
    expect(page.get_by_text(f"keeps {(1 + abs(correlation)) / 2:.1%} of the two")).to_be_visible()
    press(page, "Flip the axis")
    expect(page.get_by_text(re.compile(r"PC1 = −\s0\.567"))).to_be_visible()
    expect(page.get_by_text("still keeps 58.2%")).to_be_visible()


def test_a_new_unit_moves_only_the_raw_answer(server, visit):
    page = visit(f"{server.url}/why_standardize")
    expect(page.get_by_text("PC1 keeps 97.9%. It is almost only area")).to_be_visible()
    click(page, "÷ 1000")
    values = np.linalg.eigvalsh((APARTMENTS.iloc[:, 1:] / [1000, 1, 1, 1, 1]).cov())
    expect(page.get_by_text(f"PC1 keeps {values[-1] / values.sum():.1%}.")).to_be_visible()
    expect(page.get_by_text("PC1 keeps 58.2%.")).to_be_visible()


def test_the_rotations_play_pause_and_end_on_the_eigenvalues(server, visit):
    page = visit(f"{server.url}/jacobi_steps")
    page.get_by_role("button", name="Play").click()
    expect(slider(page, "Rotation")).to_have_value(re.compile(r"^[3-9]$"))
    press(page, "Pause")
    paused = slider(page, "Rotation").input_value()
    page.wait_for_timeout(2000)
    assert slider(page, "Rotation").input_value() == paused
    assert f"step={paused}&" in page.url
    expect(page.get_by_text("θ = (a[")).to_be_visible()
    expect(chart(page, "The matrix, turned").locator(".shapelayer path")).to_have_count(2)
    slider(page, "Rotation").press("End")
    expect(page.get_by_text("differ by at most")).to_be_visible()
    expect(chart(page, "The matrix, turned")).to_contain_text(f"{0.582 * 5:.2f}")
    click(page, "The solver's own source")
    expect(page.locator("code")).to_contain_text("def rotations")


def test_lasso_drops_the_column_that_does_not_matter(server, visit, saved):
    frame = pd.DataFrame(
        np.random.default_rng(2).normal(size=(200, 4)), columns=[*"ab", "idle", "y"]
    )
    frame["y"] += 2 * frame["a"] - frame["b"]
    page = visit(f"{server.url}/fewer_columns")
    upload(page, saved(frame))
    choose(page, "Column to predict", "y")
    settle(page)
    expect(page.get_by_text("does without 1 of 3 columns: idle.")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("Regression on 3 components")
