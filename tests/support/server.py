"""The real command, in a process of its own."""

import json
import re
import subprocess
import sys
import time
import urllib.error
import urllib.request

COMMAND = [sys.executable, "-m", "pi_app"]


def run(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def wait_until(check, patience=30):
    end = time.monotonic() + patience
    while not (answer := check()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.03)
    return answer


class Client:
    def __init__(self, url):
        self.url = url

    def open(self, path, body=None, headers=None):
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json", **(headers or {})})
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
        except urllib.error.HTTPError as refusal:
            return refusal

    def ask(self, path, body=None):
        with self.open(path, body) as response:
            answer = json.load(response)
            assert response.status == 200, answer
            return answer

    @property
    def screen(self):
        return self.ask("/api/screen")

    @property
    def game(self):
        return self.screen["game"]

    def tell(self, do, **fields):
        return self.ask("/api/command", {"token": self.game["token"], "command": {"do": do, **fields}})


class Server(Client):
    def __init__(self, *arguments, command=COMMAND, **options):
        arguments = [*command, *map(str, arguments), "--host", "127.0.0.1", "--port", "0"]
        self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **options)
        super().__init__(re.search(r"http\S+(?=/)", self.process.stdout.readline())[0])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)
