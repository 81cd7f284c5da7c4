"""Strangers' phones, each with a loopback address of its own, which only Linux allows."""

import http.client
import json
import socket
from contextlib import closing


def connect_from(url, number, stalled=False):
    """A connection from the phone with this number. A stalled phone has the smallest buffer that there is."""
    phone = socket.socket()
    if stalled:
        phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        phone.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # which keeps the server's buffer small too
    phone.bind((f"127.0.1.{number + 1}", 0))
    phone.connect(("127.0.0.1", int(url.rpartition(":")[2])))
    return phone


def connect(url, number, path, stalled=False):
    """A connection that has asked for the path, and has read nothing yet."""
    phone = connect_from(url, number, stalled)
    phone.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode())
    return phone


def read_all(url, number, path):
    with connect(url, number, path) as phone:
        return sum(map(len, iter(lambda: phone.recv(1 << 16), b"")))


def status_from(url, number, path, body=None):
    with closing(http.client.HTTPConnection("127.0.0.1")) as connection:
        connection.sock = connect_from(url, number)
        connection.request("POST" if body else "GET", path, body and json.dumps(body))
        return connection.getresponse().status
