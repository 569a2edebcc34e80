"""The app on loopback and Chromium in front of it, for tests, benchmarks and screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
START_SECONDS = 60
LOOPBACK = (
    *("--server.address", "127.0.0.1"),
    *("--server.headless", "true"),
    *("--browser.gatherUsageStats", "false"),
)
# A busy server may take longer to begin a rerun than the pause that `_SETTLED` waits for.
_NOTE_REQUESTS = """() => {
  if ('unanswered' in window) return;
  window.unanswered = false;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    window.unanswered = true;
    this.addEventListener('message', () => (window.unanswered = false), { once: true });
    send.call(this, message);
  };
}"""
# Idle for a few frames running: one rerun can ask for another, and charts draw after it ends.
_SETTLED = """() => {
  const app = document.querySelector('[data-testid=stApp]');
  const idle = app?.dataset.testScriptState === 'notRunning' && document.querySelector('h1')
    && !window.unanswered && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
    && !document.querySelector('.pca-explorer.reporting, .gliding, [aria-busy=true]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart], .pca-explorer .scree')]
      .every(chart => chart.querySelector('.main-svg'));
  window.idleSince = idle ? window.idleSince ?? performance.now() : undefined;
  if (!idle || performance.now() - window.idleSince < 350) return false;
  window.idleSince = undefined;
  return true;
}"""


@dataclass(frozen=True)
class Server:
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def listening(
    command: Sequence[str], port: int, env: Mapping[str, str] | None = None, cwd: Path = ROOT
) -> Iterator[Server]:
    """Run a server until the block ends. It is then killed outright, as a host might do."""
    process = subprocess.Popen(command, cwd=cwd, env={**os.environ, **(env or {})}, stdout=2)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not _answers(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command} did not start")
            time.sleep(0.1)
        yield Server(port, process)
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(
    script: Path = ROOT / "app.py",
    *flags: str,
    port: int | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    port = port or free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script), *LOOPBACK, *flags]
    command += ["--server.port", str(port), "--server.fileWatcherType", "none"]
    with listening(command, port, env) as server:
        yield server


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def chromium_path() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        # Software WebGL, for the 3D view on a machine with no graphics card.
        flags = ["--enable-unsafe-swiftshader", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)


def settle(page: Page, seconds: float = 90) -> None:
    page.wait_for_function(_SETTLED, timeout=seconds * 1000)
    page.evaluate(_NOTE_REQUESTS)


def upload(page: Page, path: Path) -> None:
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(path)
    page.wait_for_function(
        "name => [...document.querySelectorAll('[data-testid=stSidebar] input')]"
        ".some(input => input.value.endsWith(': ' + name))",
        arg=path.name,
        timeout=120_000,
    )
    settle(page)
