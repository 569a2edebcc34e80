"""Many visitors at once on loopback, beside a lone one. Name cases to run only those.

Each uploads a table of its own, and checks every answer against LAPACK's.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import psutil

from benchmarks.client import Visitor, visiting
from benchmarks.served import megabytes, simulated_table
from benchmarks.timing import print_table
from scripts.browser import Server, serving

CLASSES = ((30, 5.0), (100, 20.0))
"""So many visitors arrive within so many seconds."""
CLASS_ROWS, LONE_ARRIVALS = 300, 7
VISITORS, ROWS, RERUNS_EACH, PAUSE_SECONDS = 10, 10_000, 20, 2.0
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


async def classroom(server: Server) -> None:
    """Each lands on the sample and uploads at once; the time is that of both pages."""

    async def arrive(frame: pd.DataFrame, after: float = 0) -> float:
        data = as_csv(frame)
        await asyncio.sleep(after)
        async with visiting(server) as visitor:
            seconds = await visitor.open() + await visitor.upload(data)
            check(visitor, frame, True)
            return seconds

    tables = (simulated_table(CLASS_ROWS, seed) for seed in range(1000))
    await arrive(next(tables))
    alone, rows = [await arrive(next(tables)) for _ in range(LONE_ARRIVALS)], []
    for count, within in CLASSES:
        before, starts = cpu_seconds(server), np.linspace(0, within, count)
        crowded = await asyncio.gather(*(arrive(next(tables), start) for start in starts))
        each = f"{1000 * (cpu_seconds(server) - before) / count:.0f} ms"
        rows.append([*compared(f"{count} in {within:.0f} s", alone, crowded), each])
    print_table("A class arrives", ["visitors", *COMPARED, "server CPU each"], rows)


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
                    times.append(await visitor.standardize(standardize))
                else:
                    percent = int(generator.integers(50, 98))
                    times.append(await visitor.keep(percent))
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
                times.append(await light.standardize(standardize))
                check(light, frame, standardize)
                await asyncio.sleep(0.2)
            await task
            return times

        await light.open()
        await light.upload(as_csv(frame))
        alone, rows = await toggles_during(asyncio.sleep(4)), []
        async with visiting(server) as heavy:
            await heavy.open()
            actions: dict[str, Callable[[], Awaitable[float]]] = {
                "uploads it": lambda: heavy.upload(wide),
                "opens Data": lambda: heavy.open("data"),
                "opens Export": lambda: heavy.open("export"),
                "opens New rows": lambda: heavy.open("new_rows"),
                "returns to Explore": heavy.open,
                "fits again": lambda: heavy.standardize(False),
            }
            for name, act in actions.items():
                rows.append(compared(name, alone, await toggles_during(act())))
    print_table(f"A toggle, while a {WIDE[0]} × {WIDE[1]:,} table's owner", ["", *COMPARED], rows)


async def leaving(server: Server) -> None:
    """How soon the work and the memory of those who have left are given up."""
    async with visiting(server) as visitor:
        await visitor.open()
        await visitor.upload(as_csv(simulated_table(ROWS)))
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
    closed, used = time.perf_counter(), -1.0
    while cpu_seconds(server) - used > 0.05:
        used = cpu_seconds(server)
        await asyncio.sleep(0.25)
    rows.append(["a fit runs on after its tab", f"{time.perf_counter() - closed:.1f} s"])
    print_table("Leaving", ["", "the server"], rows)


CASES = {case.__name__: case for case in (classroom, ten, neighbour, leaving)}


def main() -> None:
    for name in sys.argv[1:] or CASES:
        env = {"PCA_LENS_KEEP_MINUTES": str(KEEP_SECONDS / 60)} if name == "leaving" else {}
        with serving(env=env) as server:
            asyncio.run(CASES[name](server))


if __name__ == "__main__":
    main()
