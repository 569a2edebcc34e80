"""A visitor who speaks Streamlit's protocol, since many browsers would take the server's cores."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import msgspec
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from pca_lens.web.reports import Change, Report
from scripts.browser import Server
from scripts.explorer import Screen

PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Wait:
    """Seconds until the explorer could be painted, and until the script had sent all the rest."""

    painted: float
    finished: float


class Visitor:
    """A client of the app without a browser. Like one, it reports which parts it holds."""

    def __init__(self, server: Server, socket: ClientConnection) -> None:
        self.server, self.socket, self.session = server, socket, ""
        self.page_name, self.query = "", ""
        self.page: list[Any] = []
        self._bundles: list[bytes] = []

    @property
    def headline(self) -> str:
        return str(Screen(self._bundles).headline)

    async def open(self, page_name: str = "", query: str = "") -> Wait:
        self.page_name, self.query = page_name, query
        return await self._rerun(time.perf_counter())

    async def tell(self, name: str, value: object) -> Wait:
        """Report a new value of one of the explorer's controls, such as "target"."""
        screen = Screen(self._bundles)
        table, serial = screen.index["table"], screen.index["heard"] + 1
        report = Report(table, (Change(serial, table, name, value),), frozenset(screen.parts))
        parts = (element.bidi_component for element in self.page)
        tab = next(part for part in parts if part.component_name == "pca_lens_tab")
        state = msgspec.json.encode({"report": report}).decode()
        return await self._rerun(time.perf_counter(), id=tab.id, json_value=state)

    async def upload(self, data: bytes) -> Wait:
        start, file_id = time.perf_counter(), secrets.token_hex(8)
        await asyncio.to_thread(self._put, file_id, data)
        uploader = next(
            element.file_uploader for element in self.page if element.HasField("file_uploader")
        )
        files = {"uploaded_file_info": [{"file_id": file_id, "name": "a.csv", "size": len(data)}]}
        return await self._rerun(start, id=uploader.id, file_uploader_state_value=files)

    def _put(self, file_id: str, data: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.server.url}/_stcore/health").cookies["_streamlit_xsrf"]
            address = f"{self.server.url}/_stcore/upload_file/{self.session}/{file_id}"
            files = {"file": ("a.csv", data)}
            http.put(address, files=files, headers={"X-Xsrftoken": str(token)}).raise_for_status()

    async def _rerun(self, start: float, **widget: Any) -> Wait:
        request, painted = BackMsg(), None
        request.rerun_script.page_name = self.page_name
        request.rerun_script.query_string = self.query
        if widget:
            request.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(request.SerializeToString())
        while True:
            message = await asyncio.wait_for(self.socket.recv(decode=False), PATIENCE_SECONDS)
            reply, waited = ForwardMsg.FromString(message), time.perf_counter() - start
            if reply.HasField("new_session"):
                self.page, self.session = [], reply.new_session.initialize.session_id
            elif reply.delta.HasField("new_element"):
                self._receive(element := reply.delta.new_element)
                if element.bidi_component.component_name == "pca_lens_explorer":
                    painted = waited
            elif (
                reply.HasField("script_finished")
                and reply.script_finished == reply.FINISHED_SUCCESSFULLY
            ):
                return Wait(painted or waited, waited)

    def _receive(self, element: Any) -> None:
        if element.HasField("exception"):
            raise RuntimeError("The page has an error.")
        self.page.append(element)
        if bundle := element.bidi_component.bytes:
            self._bundles.append(bundle)


@asynccontextmanager
async def visiting(server: Server) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, ping_interval=None) as socket:
        yield Visitor(server, socket)
