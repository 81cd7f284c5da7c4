"""The web server, and telling the players where it is."""

import ipaddress
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import ifaddr
import segno
from cheroot.server import HTTPConnection
from cheroot.workers.threadpool import ThreadPool
from cheroot.wsgi import Gateway_10, Server
from flask import Flask

from pi_app.hardware.watchdog import notify
from rules.table.errors import TablesightError
from web.routes.event_stream import KEPT_FOR_PLAYERS, MOST_STREAMS

_SPARE_THREADS = 16  # for commands and files, when every stream is taken
_MOST_WAITING = 200  # connections, well within a process's 1,024 open files
_LARGEST_UNREAD = 1_000_000


class _SideDoor:
    """The server as a second pool sees it, since cheroot's workers take their work from `server.requests`."""

    def __init__(self, server: Server, threads: int) -> None:
        self._server, self.requests = server, ThreadPool(cast(Server, self), threads)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._server, name)


class _TwoDoors(Server):
    """A client that sends or reads slowly holds a thread, so favoured addresses have threads of their own."""

    def __init__(self, address: tuple[str, int], app: Flask, is_favoured: Callable[[str], bool]) -> None:
        threads = MOST_STREAMS + KEPT_FOR_PLAYERS + _SPARE_THREADS
        super().__init__(address, app, numthreads=threads, request_queue_size=64, shutdown_timeout=1)
        self.gateway = _Gateway
        self._is_favoured, self._favoured = is_favoured, _SideDoor(self, threads).requests

    def prepare(self) -> None:
        super().prepare()
        self._favoured.start()

    def process_conn(self, conn: HTTPConnection) -> None:
        pool = self._favoured if self._is_favoured(str(conn.remote_addr)) else self.requests
        if pool.qsize < _MOST_WAITING:
            pool.put(conn)
        else:
            conn.close()

    def stop(self) -> None:
        super().stop()
        self._favoured.stop(self.shutdown_timeout)


class _Gateway(Gateway_10):
    def start_response(self, *response: Any, **more: Any) -> Any:
        """To keep a connection open, cheroot would read all of a refused upload into memory."""
        self.req.close_connection |= getattr(self.req.rfile, "remaining", 0) > _LARGEST_UNREAD
        return super().start_response(*response, **more)


def listen(app: Flask, host: str, port: int, is_favoured: Callable[[str], bool]) -> Server:
    server = _TwoDoors((host, port), app, is_favoured)
    server.max_request_header_size = 32_000
    server.keep_alive_conn_limit = 200
    try:
        server.prepare()
    except OSError as error:
        cause = "it is in use" if "in use" in str(error) else str(error)
        raise TablesightError(f"Cannot listen on {host} port {port}: {cause}. Try another --port or --host.") from None
    return server


def address_of(server: Server) -> str:
    host, port = server.bind_addr[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = own_address()
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/"


def own_address() -> str:
    """The address that a phone is likeliest to reach: a wireless one, or else a wired one."""
    found = [(adapter.name, ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    found = [(name, ip) for name, ip in found if not ip.startswith(("127.", "169.254."))]
    return min(found, key=lambda each: (not each[0].startswith("wl"), each[0][0] != "e"))[1] if found else "127.0.0.1"


def _announce(address: str, pin: str) -> None:
    print(f"Tablesight is at {address}")
    if address.startswith(("http://127.", "http://[::1]")):
        print("Only this computer can open it. Phones need a network, and --host 0.0.0.0")
    else:
        segno.make(address, micro=False).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    if pin and sys.stdout.isatty():  # not into a service's log
        print(f"The owner's PIN, for other devices and for station mode, is {pin}.")
    print("Press Ctrl+C to stop.", flush=True)


def serve_until_stopped(server: Server, pin: str = "") -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _announce(address_of(server), pin)
        notify("READY=1")
        server.serve()
