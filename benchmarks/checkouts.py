"""Running the real command from any checkout, so that two versions can be timed in one run. Linux only."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.support.server import Server

# An installed package has its bytecode ready, so every checkout gets to keep its own.
_BYTECODE = Path(tempfile.gettempdir()) / "tablesight-benchmark-bytecode"


def checkouts(others: Sequence[str]) -> list[Path]:
    """This checkout, and then the others."""
    return [Path(__file__).parent.parent, *(Path(other).resolve() for other in others)]


def started(checkout: Path, *arguments: object) -> Server:
    """A server that runs this checkout's code."""
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": str(_BYTECODE)}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    return Server(*arguments, "--pins", "none", cwd=checkout, env=environment)


def processor_seconds(server: Server) -> float:
    """The processor time that a server has used, which other work on the machine hardly changes."""
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
