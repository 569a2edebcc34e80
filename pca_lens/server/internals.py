"""Every reach into Streamlit's internals. Check these when its minor version changes."""

from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState


def session_id() -> str:
    """Return the id of the session whose script is running; empty in any other thread."""
    run = get_script_run_ctx(suppress_warning=True)
    return run.session_id if run else ""


def came_by_history() -> bool:
    """Whether Back or Forward asked for this rerun."""
    run = get_script_run_ctx()
    return run is not None and run.is_history_navigation


def is_served() -> bool:
    """Return whether a real server runs, which `AppTest` only imitates."""
    return runtime.exists() and type(runtime.get_instance()) is runtime.Runtime


def is_connected(session: str) -> bool:
    """Return whether the session's tab is connected; always so without a server."""
    return not is_served() or runtime.get_instance().is_active_session(session)


def release_upload(file_id: str) -> None:
    """Free an upload, which Streamlit would keep for the session and copy on every rerun."""
    run = get_script_run_ctx()
    if run is not None and isinstance(run.uploaded_file_mgr, MemoryUploadedFileManager):
        run.uploaded_file_mgr.remove_file(run.session_id, file_id)


class Session:
    """The running script's session, for use from any thread later."""

    def __init__(self) -> None:
        run = get_script_run_ctx()
        assert run is not None
        self._id, self._fragments = run.session_id, run.fragment_storage
        self._state = run.session_state._state

    @property
    def is_connected(self) -> bool:
        return is_connected(self._id)

    def end(self) -> None:
        """Close the session, unless it is connected again.

        Streamlit lets a session expire only when another one ends, so never on an idle server.
        """
        if is_served():
            runtime.get_instance()._get_async_objs().eventloop.call_soon_threadsafe(self._end)

    def _end(self) -> None:
        if not self.is_connected:
            runtime.get_instance().close_session(self._id)
            # The server's loop still refers to its last session, whose callbacks hold the table.
            # `clear` would leave those.
            SessionState.__init__(self._state)
            self._fragments.clear()
