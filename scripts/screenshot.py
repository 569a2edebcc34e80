"""Retake the README's animation and the walk-through's pictures from the running app."""

import io
from collections.abc import Iterator

from PIL import Image
from playwright.sync_api import Page

from scripts.browser import ROOT, chromium, serving, settle

PICTURES = ROOT / "docs" / "pictures"
STILL_MS, FRAME_MS, GLIDE_FRAMES = 1400, 60, 7
# Time stands still between screenshots, so that they catch the glide however slow they are.
STOP_THE_CLOCK = "() => { window.clock = performance.now(); performance.now = () => clock; }"


def picture(page: Page) -> Image.Image:
    return (
        Image.open(io.BytesIO(page.screenshot()))
        .convert("RGB")
        .quantize(method=Image.Quantize.FASTOCTREE)
    )


def frames(page: Page) -> Iterator[tuple[Image.Image, int]]:
    """Yield the slider's moves and then the switch's, each frame with its milliseconds."""
    yield picture(page), STILL_MS
    for percent in (80, 60, 80, 90, 100, 90):
        page.get_by_role("slider", name="Variance to keep").fill(str(percent))
        yield picture(page), STILL_MS // 2
    page.evaluate(STOP_THE_CLOCK)
    for _ in range(2):
        page.get_by_role("switch", name="Standardize").click()
        for _ in range(GLIDE_FRAMES):
            yield picture(page), FRAME_MS
            page.evaluate("step => { clock += step }", FRAME_MS)
        page.wait_for_timeout(STILL_MS)
        yield picture(page), STILL_MS


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768}, locale="en-US")
        page.goto(f"{server.url}/?sample=penguins")
        settle(page)
        page.screenshot(path=PICTURES / "first-screen.png")
        page.get_by_role("button", name="Gentoo").click()
        settle(page)
        page.screenshot(path=PICTURES / "selection.png")
        page.reload()
        settle(page)
        (first, *rest), times = zip(*frames(page), strict=True)
        first.save(PICTURES / "live.gif", save_all=True, append_images=rest, duration=times, loop=0)


if __name__ == "__main__":
    main()
