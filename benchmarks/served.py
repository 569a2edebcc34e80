"""What the benchmarks of the running app share."""

import re
from pathlib import Path

from scripts.browser import Server


def megabytes(server: Server, measure: str = "VmRSS") -> float:
    """Return the server's resident memory now, or with VmHWM at its peak. Linux only."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{measure}:\s+(\d+) kB", status)[0]) / 1024
