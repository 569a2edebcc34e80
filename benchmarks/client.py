"""A visitor who speaks Streamlit's protocol, since many browsers would take the server's cores."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from scripts.browser import Server

PATIENCE_SECONDS = 300


class Visitor:
    """A client of the app without a browser.

    Each action returns the seconds until its page was finished.
    """

    def __init__(self, server: Server, socket: ClientConnection) -> None:
        self.server, self.socket, self.session = server, socket, ""
        self.page_name = ""
        self.page: list[Any] = []

    @property
    def headline(self) -> str:
        if any(element.HasField("exception") for element in self.page):
            raise RuntimeError("The page has an error.")
        return str(
            next(element.heading.body for element in self.page if element.heading.tag == "h1")
        )

    async def open(self, page_name: str = "") -> float:
        self.page_name = page_name
        return await self._rerun()

    async def standardize(self, is_on: bool) -> float:
        toggle = next(
            element.checkbox for element in self.page if element.checkbox.label == "Standardize"
        )
        return await self._rerun(id=toggle.id, bool_value=is_on)

    async def keep(self, percent: int) -> float:
        parts = (element.bidi_component.id for element in self.page)
        move = {"move": {"value": percent, "serial": secrets.token_hex(4)}}
        slider = next(part for part in parts if part.endswith("target"))
        return await self._rerun(id=slider, json_value=json.dumps(move))

    async def upload(self, data: bytes) -> float:
        start, file_id = time.perf_counter(), secrets.token_hex(8)
        await asyncio.to_thread(self._put, file_id, data)
        uploader = next(
            element.file_uploader for element in self.page if element.HasField("file_uploader")
        )
        file = {"file_id": file_id, "name": "survey.csv", "size": len(data)}
        await self._rerun(id=uploader.id, file_uploader_state_value={"uploaded_file_info": [file]})
        return time.perf_counter() - start

    def _put(self, file_id: str, data: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.server.url}/_stcore/health").cookies["_streamlit_xsrf"]
            address = f"{self.server.url}/_stcore/upload_file/{self.session}/{file_id}"
            files = {"file": ("survey.csv", data)}
            http.put(address, files=files, headers={"X-Xsrftoken": str(token)}).raise_for_status()

    async def _rerun(self, **widget: Any) -> float:
        start, request = time.perf_counter(), BackMsg()
        request.rerun_script.page_name = self.page_name
        if widget:
            request.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(request.SerializeToString())
        while True:
            message = await asyncio.wait_for(self.socket.recv(decode=False), PATIENCE_SECONDS)
            reply = ForwardMsg.FromString(message)
            if reply.HasField("new_session"):
                self.page, self.session = [], reply.new_session.initialize.session_id
            elif reply.delta.HasField("new_element"):
                self.page.append(reply.delta.new_element)
            elif (
                reply.HasField("script_finished")
                and reply.script_finished == reply.FINISHED_SUCCESSFULLY
            ):
                return time.perf_counter() - start


@asynccontextmanager
async def visiting(server: Server) -> AsyncIterator[Visitor]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, ping_interval=None) as socket:
        yield Visitor(server, socket)
