"""Strangers' phones, each with a loopback address of its own, which only Linux allows."""

import socket


def connect(url, number, path, stalled=False):
    """Ask for a path from a phone. A stalled phone has the smallest buffer that there is, and is never read."""
    phone = socket.socket()
    if stalled:
        phone.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
        phone.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)  # which keeps the server's buffer small too
    phone.bind((f"127.0.1.{number + 1}", 0))
    phone.connect(("127.0.0.1", int(url.rpartition(":")[2])))
    phone.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode())
    return phone


def read_all(url, number, path):
    with connect(url, number, path) as phone:
        return sum(map(len, iter(lambda: phone.recv(1 << 16), b"")))
