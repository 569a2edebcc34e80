"""From a key press to redrawn charts in Chromium, beside a bare page; and the server's memory."""

import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page

from benchmarks.served import megabytes, simulated_table
from benchmarks.timing import print_table
from scripts.browser import ROOT, chromium, serving, settle, upload

ROUNDS = 4
SIZES = (120, 2_000, 10_000, 100_000, 1_000_000)
HUNDRED_MB_ROWS = 1_020_000

# A redrawn chart is mounted anew or given other data.
WATCH = """count => {
  const plots = () => [...document.querySelectorAll('.js-plotly-plot')];
  const before = new Set(plots().map(plot => plot.data));
  window.redrawn = new Promise((resolve, reject) => addEventListener('keydown', press => {
    const look = () => {
      const drawn = plots().filter(plot => !before.has(plot.data) && plot.querySelector('.ytick'));
      if (drawn.length >= count) resolve(performance.now() - press.timeStamp);
      else if (performance.now() > press.timeStamp + 30000) reject(`${drawn.length} of ${count}`);
      else requestAnimationFrame(look);
    };
    look();
  }, {once: true, capture: true}));
}"""


def redraw(control: Locator, key: str, charts: int) -> float:
    page = control.page
    page.bring_to_front()
    control.focus()
    page.evaluate(WATCH, charts)
    page.keyboard.press(key)
    milliseconds = float(page.evaluate("window.redrawn"))
    settle(page)
    return milliseconds


def opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1440, "height": 900}, locale="en-US")
    page.goto(url)
    settle(page)
    return page


def speeds(bare: Page, page: Page) -> list[str]:
    change = bare.get_by_label("Change")
    slider = page.get_by_role("slider", name="Variance to keep")
    toggle = page.get_by_label("Standardize", exact=True)
    rounds = [
        (
            redraw(change, "Space", 3),
            redraw(slider, ("End", "PageDown")[turn % 2], 2),
            redraw(toggle, "Space", 3),
        )
        for turn in range(ROUNDS)
    ]
    peer, target, toggled = (median(times) for times in zip(*rounds, strict=True))
    # Only the first toggle has to fit; later ones find their fit in the cache.
    first = rounds[0][2]
    return [f"{peer:.0f} ms", *(f"{time / peer:.2f}" for time in (target, toggled, first))]


def memory(browser: Browser, file: Path) -> list[list[str]]:
    with serving() as server:
        page = opened(browser, server.url)
        for sample in ("apartments", "penguins", "wine"):
            for name in sorted(path.stem for path in (ROOT / "pages").glob("*.py")):
                page.goto(f"{server.url}/{'' if name == 'explore' else name}?sample={sample}")
                settle(page)
        rows = [["every page of every sample", f"{megabytes(server, 'VmHWM'):.0f} MB"]]
        page.goto(server.url)
        settle(page)
        upload(page, file)
        for _ in range(2):
            redraw(page.get_by_label("Standardize", exact=True), "Space", 3)
        what = f"then a {file.stat().st_size / 1e6:.0f} MB upload, fitted both ways"
        return [*rows, [what, f"{megabytes(server, 'VmHWM'):.0f} MB"]]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file, rows = Path(folder) / "survey.csv", []
        with serving(ROOT / "benchmarks" / "bare_page.py") as peer, serving() as server:
            bare = opened(browser, peer.url)
            for size in SIZES:
                simulated_table(size).to_csv(file, index=False)
                page = opened(browser, server.url)
                upload(page, file)
                rows.append([f"{size:,}", *speeds(bare, page)])
                print(*rows[-1], flush=True)
                page.close()
        print_table("Redraws", ["rows", "bare page", "new target", "toggle", "first toggle"], rows)
        simulated_table(HUNDRED_MB_ROWS).to_csv(file, index=False)
        print_table("Memory", ["server", "peak memory"], memory(browser, file))


if __name__ == "__main__":
    main()
