"""Many visitors at once on loopback, beside a lone one. Name cases to run only those.

Every answer is checked against LAPACK's. The explorer shows a toggle or a new target by itself, so
their times are only those of the server's rerun behind it.
"""

import asyncio
import os
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil

from benchmarks.client import Visitor, Wait, visiting
from benchmarks.served import megabytes
from benchmarks.tables import simulated_table
from benchmarks.timing import duration, print_table
from pca_core import analyze
from pca_lens.choices import Views
from pca_lens.present.outgoing import excerpt_of, snapshot_of
from pca_lens.present.translator import Translator
from pca_lens.sharing.links import create_link
from pca_lens.sharing.store import LinkStore
from scripts.browser import Server, serving

CLASS_SIZE, CLASS_SECONDS = 30, 5
CHOOSING_SECONDS = 8
"""From the first page to the choice of a file."""
CLASS_ROWS, LONE_ARRIVALS = 300, 7
VISITORS, ROWS, RERUNS_EACH, PAUSE_SECONDS = 10, 10_000, 10, 2.0
WIDE = (500, 20_000)
KEEP_SECONDS = 6


def as_csv(frame: pd.DataFrame) -> bytes:
    return str(frame.to_csv(index=False)).encode()


def check(visitor: Visitor, frame: pd.DataFrame, standardize: bool, percent: int = 90) -> None:
    numbers = frame.select_dtypes("number")
    values = np.linalg.eigvalsh(numbers.corr() if standardize else numbers.cov())[::-1]
    running = np.cumsum(values) / values.sum()
    if f"{running[np.argmax(running >= percent / 100)]:.1%} of" not in visitor.headline:
        raise RuntimeError(f"A visitor got a wrong answer: {visitor.headline}")


def compared(name: str, alone: Sequence[float], crowded: Sequence[float]) -> list[str]:
    usual, (middle, high) = np.median(alone), np.percentile(crowded, [50, 95])
    times = (f"{1000 * seconds:.0f} ms" for seconds in (usual, middle, high, max(crowded)))
    return [name, *times, f"{high / usual:.1f}"]


COMPARED = ["alone, median", "median", "95th percentile", "worst", "95th over alone"]


def cpu_seconds(server: Server) -> float:
    return float(sum(psutil.Process(server.process.pid).cpu_times()[:2]))


async def until_idle(server: Server) -> None:
    used = -1.0
    while cpu_seconds(server) - used > 0.05 or psutil.Process(server.process.pid).children():
        used = cpu_seconds(server)
        await asyncio.sleep(0.25)


async def time_class(server: Server, how: str, arrive: Callable[[int], Awaitable[Wait]]) -> None:
    """`arrive` brings the visitor of a number to their first page."""

    async def after(seconds: float, number: int) -> Wait:
        await asyncio.sleep(seconds)
        return await arrive(number)

    await arrive(0)
    await until_idle(server)
    alone = [await after(0.1, 1 + number) for number in range(LONE_ARRIVALS)]
    before, starts = cpu_seconds(server), enumerate(np.linspace(0, CLASS_SECONDS, CLASS_SIZE))
    crowded = await asyncio.gather(*(after(start, 1 + LONE_ARRIVALS + n) for n, start in starts))
    each = f"{1000 * (cpu_seconds(server) - before) / CLASS_SIZE:.0f} ms"
    rows = [
        compared(stage, *([getattr(wait, stage) for wait in waits] for waits in (alone, crowded)))
        for stage in ("painted", "finished")
    ]
    title = f"{CLASS_SIZE} arrive in {CLASS_SECONDS} s {how}, at {each} of the server's CPU each"
    print_table(title, ["first page", *COMPARED], rows)


async def uploads(server: Server) -> None:
    """Each lands on the sample and uploads a table of their own; the time is that of both pages."""
    frames = [simulated_table(CLASS_ROWS, seed) for seed in range(1 + LONE_ARRIVALS + CLASS_SIZE)]

    async def arrive(number: int) -> Wait:
        async with visiting(server) as visitor:
            sample, own = await visitor.open(), await visitor.upload(as_csv(frames[number]))
            check(visitor, frames[number], True)
            return Wait(sample.painted + own.painted, sample.finished + own.finished)

    await time_class(server, "and upload", arrive)


async def links(server: Server) -> None:
    """The class opens one stored link, and each lone visitor another. Nobody has had it open."""
    frame, store = simulated_table(CLASS_ROWS), LinkStore(os.environ["PCA_LENS_DATABASE_URL"])
    snapshot = snapshot_of(excerpt_of(analyze(frame), Views()), "a.csv", Translator())
    made = [create_link(snapshot, "", store, "teacher") for _ in range(2 + LONE_ARRIVALS)]

    async def arrive(number: int) -> Wait:
        async with visiting(server) as visitor:
            wait = await visitor.open(query=made[min(number, len(made) - 1)].url.removeprefix("?"))
            check(visitor, frame, True)
            return wait

    await time_class(server, "by one link", arrive)


async def new_install(server: Server) -> None:
    """The first upload that needs the compiled solver, on a server whose Numba has no cache."""
    async with visiting(server) as visitor:
        await visitor.open()
        await asyncio.sleep(CHOOSING_SECONDS)
        tables = (as_csv(simulated_table(CLASS_ROWS, seed, 80)) for seed in range(4))
        first, *later = [(await visitor.upload(data)).painted for data in tables]
    usual = float(np.median(later))
    row = [f"{CHOOSING_SECONDS} s", duration(first), duration(usual), f"{first / usual:.1f}"]
    print_table("A new install", ["after", "first upload", "later ones", "ratio"], [row])


async def ten(server: Server) -> None:
    async def work(seed: int, pause: float) -> list[float]:
        frame, generator, times = simulated_table(ROWS, seed), np.random.default_rng(seed), []
        standardize, percent = True, 90
        async with visiting(server) as visitor:
            await visitor.open()
            await visitor.upload(as_csv(frame))
            for turn in range(RERUNS_EACH):
                await asyncio.sleep(pause * generator.uniform(0.5, 1.5))
                if turn % 2:
                    standardize = not standardize
                    wait = await visitor.tell("standardize", standardize)
                else:
                    percent = int(generator.integers(50, 98))
                    wait = await visitor.tell("target", percent)
                times.append(wait.finished)
                check(visitor, frame, standardize, percent)
        return times

    alone = await work(VISITORS, 0.1)
    crowded = await asyncio.gather(*(work(seed, PAUSE_SECONDS) for seed in range(VISITORS)))
    row = compared("target or toggle", alone, np.concatenate(crowded).tolist())
    print_table("Ten at work", ["rerun", *COMPARED], [row])


async def neighbour(server: Server) -> None:
    """One visitor toggles while another works on a wide table."""
    frame, wide = simulated_table(CLASS_ROWS), as_csv(simulated_table(WIDE[0], 1, WIDE[1]).round(2))
    async with visiting(server) as light:
        standardize = True

        async def toggles_during(work: Awaitable[object]) -> list[float]:
            nonlocal standardize
            task, times = asyncio.ensure_future(work), []
            while not task.done():
                standardize = not standardize
                times.append((await light.tell("standardize", standardize)).finished)
                check(light, frame, standardize)
                await asyncio.sleep(0.2)
            await task
            return times

        await light.open()
        await light.upload(as_csv(frame))
        alone, rows = await toggles_during(asyncio.sleep(4)), []
        async with visiting(server) as heavy:
            await heavy.open()
            actions: dict[str, Callable[[], Awaitable[Wait]]] = {
                "uploads it": lambda: heavy.upload(wide),
                "opens Data": lambda: heavy.open("data"),
                "opens Export": lambda: heavy.open("export"),
                "opens New rows": lambda: heavy.open("new_rows"),
                "returns to Explore": heavy.open,
                "toggles": lambda: heavy.tell("standardize", False),
            }
            for name, act in actions.items():
                rows.append(compared(name, alone, await toggles_during(act())))
    print_table(f"A toggle, while a {WIDE[0]} × {WIDE[1]:,} table's owner", ["", *COMPARED], rows)


async def leaving(server: Server) -> None:
    """How soon the work and the memory of those who have left are given up."""
    async with visiting(server) as visitor:
        await visitor.open()
        await visitor.upload(as_csv(simulated_table(ROWS)))
    await until_idle(server)
    rows, data = [["before", f"{megabytes(server):.0f} MB"]], as_csv(simulated_table(400_000))
    for extra in range(3):
        async with visiting(server) as visitor:
            await visitor.open()
            await visitor.upload(data + b"\n" * extra)
    rows.append([f"after three uploads of {len(data) / 1e6:.0f} MB", f"{megabytes(server):.0f} MB"])
    await asyncio.sleep(KEEP_SECONDS + 5)
    rows.append(["once their time is up, all idle", f"{megabytes(server):.0f} MB"])

    async with visiting(server) as visitor:
        await visitor.open()
        with suppress(TimeoutError):
            await asyncio.wait_for(
                visitor.upload(as_csv(simulated_table(2_100, 2, 2_000).round(2))), 6
            )
    closed = time.perf_counter()
    await until_idle(server)
    rows.append(["a fit runs on after its tab", f"{time.perf_counter() - closed:.1f} s"])
    print_table("Leaving", ["", "the server"], rows)


CASES = {case.__name__: case for case in (links, uploads, new_install, ten, neighbour, leaving)}


def main() -> None:
    for name in sys.argv[1:] or CASES:
        env = {"PCA_LENS_KEEP_MINUTES": str(KEEP_SECONDS / 60)} if name == "leaving" else {}
        with TemporaryDirectory() as folder:
            os.environ["PCA_LENS_DATABASE_URL"] = f"sqlite:///{folder}/links.db"
            env |= {"NUMBA_CACHE_DIR": folder} if name == "new_install" else {}
            with serving(env=env) as server:
                asyncio.run(CASES[name](server))


if __name__ == "__main__":
    main()
