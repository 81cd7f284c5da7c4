"""The web server, and telling the players where it is."""

import ipaddress
import signal
import sys
from contextlib import suppress

import ifaddr
import segno
from cheroot.wsgi import Server
from flask import Flask

from pi_app.watchdog import notify
from rules.table.errors import TablesightError
from web.routes.news import MOST_STREAMS

_SPARE_THREADS = 16  # for commands and files, when every stream is taken


def listen(app: Flask, host: str, port: int) -> Server:
    server = Server(
        (host, port), app, numthreads=MOST_STREAMS + _SPARE_THREADS, request_queue_size=64, shutdown_timeout=1
    )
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
    """The address that a phone is likeliest to reach: one on wired or wireless network hardware."""
    found = [(adapter.name, ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    found = [(name, ip) for name, ip in found if not ip.startswith(("127.", "169.254."))]
    return min(found, key=lambda each: not each[0].startswith(("wl", "e")))[1] if found else "127.0.0.1"


def _announce(address: str, pin: str) -> None:
    print(f"Tablesight is at {address}")
    if address.startswith(("http://127.", "http://[::1]")):
        print("Only this computer can open it. Phones need a network, and --host 0.0.0.0")
    else:
        segno.make(address, micro=False).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
        if sys.stdout.isatty():  # not into a service's log
            print(f"The owner's PIN, for setting up from another device, is {pin}.")
    print("Press Ctrl+C to stop.", flush=True)


def serve_until_stopped(server: Server, pin: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        _announce(address_of(server), pin)
        notify("READY=1")
        server.serve()
