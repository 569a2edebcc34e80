"""Ten visitors at once on loopback, beside a lone one.

They speak Streamlit's websocket protocol, since ten browsers would take the server's cores. Each
opens a stored link to a table of its own, and checks every answer against LAPACK's.
"""

import asyncio
import json
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.served import megabytes, survey
from benchmarks.timing import print_table
from pca_lens.choices import Choices
from pca_lens.sharing.payload import Snapshot, pack
from pca_lens.sharing.store import LinkStore
from scripts.browser import Server, serving

VISITORS, ROWS, RERUNS_EACH, LONE_RERUNS, PAUSE_SECONDS = 10, 10_000, 100, 30, 2.0


def expected_share(frame: pd.DataFrame, standardize: bool, percent: int) -> str:
    numbers = frame.select_dtypes("number")
    values = np.linalg.eigvalsh(numbers.corr() if standardize else numbers.cov())[::-1]
    running = np.cumsum(values) / values.sum()
    return f"{running[np.argmax(running >= percent / 100)]:.1%} of the variance"


async def rerun(socket: ClientConnection, query: str, widget: dict[str, Any]) -> list[Any]:
    """The elements that the server sends until the script ends."""
    request = BackMsg()
    request.rerun_script.query_string = query
    if widget:
        request.rerun_script.widget_states.widgets.add(**widget)
    await socket.send(request.SerializeToString())
    elements = []
    while True:
        reply = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(decode=False), 120))
        if reply.delta.HasField("new_element"):
            elements.append(reply.delta.new_element)
        if (
            reply.HasField("script_finished")
            and reply.script_finished == reply.FINISHED_SUCCESSFULLY
        ):
            return elements


async def visitor(
    server: Server, store: LinkStore, seed: int, reruns: int, done: Callable[[float], None]
) -> None:
    frame, generator = survey(ROWS, seed), np.random.default_rng(seed)
    snapshot = Snapshot("survey.csv", frame.to_csv(index=False).encode(), Choices())
    query = f"link={store.put(pack(snapshot), str(seed)).id}"
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None) as socket:
        page = await rerun(socket, query, {})
        toggle = next(e.checkbox.id for e in page if e.checkbox.label == "Standardize")
        slider = next(e.bidi_component.id for e in page if e.bidi_component.id.endswith("target"))
        standardize, percent = True, 90
        for turn in range(reruns):
            await asyncio.sleep(PAUSE_SECONDS * generator.uniform(0.5, 1.5))
            if turn % 2:
                standardize = not standardize
                widget = {"id": toggle, "bool_value": standardize}
            else:
                percent = int(generator.integers(50, 100))
                move = {"move": {"value": percent, "serial": str(turn)}}
                widget = {"id": slider, "json_value": json.dumps(move)}
            start = time.perf_counter()
            page = await rerun(socket, query, widget)
            done(time.perf_counter() - start)
            answer = next(e.heading.body for e in page if e.heading.tag == "h1")
            is_own = answer.endswith(expected_share(frame, standardize, percent))
            if not is_own or any(element.HasField("exception") for element in page):
                raise RuntimeError(f"Visitor {seed} got an error or a wrong answer: {answer}")


async def measure(server: Server, store: LinkStore) -> None:
    lone: list[float] = []
    crowd: list[float] = []
    memory = []

    def done(seconds: float) -> None:
        crowd.append(seconds)
        if len(crowd) % 200 == 0:
            memory.append([str(len(crowd)), f"{megabytes(server):.0f} MB"])

    await visitor(server, store, VISITORS, LONE_RERUNS, lone.append)
    await asyncio.gather(*(visitor(server, store, s, RERUNS_EACH, done) for s in range(VISITORS)))
    rows = []
    for name, level in (("median", 50), ("95th percentile", 95)):
        alone, together = np.percentile(lone, level), np.percentile(crowd, level)
        times = (f"{1000 * seconds:.0f} ms" for seconds in (alone, together))
        rows.append([name, *times, f"{together / alone:.2f}"])
    print_table("Ten visitors", ["rerun", "alone", "ten at once", "ratio"], rows)
    print_table("Their memory", ["reruns", "server memory"], memory)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/links.sqlite"
        with serving(env={"PCA_LENS_DATABASE_URL": url}) as server:
            asyncio.run(measure(server, LinkStore(url)))


if __name__ == "__main__":
    main()
