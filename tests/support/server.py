"""The real server in a process of its own, driven over raw JSON-RPC."""

import itertools
import json
import shutil
import subprocess
import sysconfig


def installed(command):
    return shutil.which(command, path=sysconfig.get_path("scripts"))


def run_icn(*args, cwd, **options):
    options.setdefault("input", "")
    return subprocess.run([installed("icn"), *args], cwd=cwd, capture_output=True, encoding="utf-8", **options)


class ToolError(Exception):
    pass


class Server:
    def __init__(self, root, client="test", **options):
        self._client = client
        self.process = self.start(root, **options)
        self.notifications = []
        self._ids = itertools.count(1)

    def start(self, root, **options):
        return subprocess.Popen(
            [installed("infinite-code-next")], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options
        )

    def __enter__(self):
        client = {"name": self._client, "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")
        return self

    def __exit__(self, *_):
        try:
            self.process.communicate(timeout=60)  # closes its input
        finally:
            self.process.kill()

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, **params):
        number = next(self._ids)
        self.send(id=number, method=method, params=params)
        for line in self.process.stdout:
            if not line.endswith(b"\n"):
                break  # killed in the middle of a reply
            message = json.loads(line)
            if message.get("id") == number:
                return message["result"]
            self.notifications.append(message)
        raise ConnectionError("the server closed its output")

    def text(self, tool, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)
        (block,) = result["content"]
        if result.get("isError"):
            raise ToolError(block["text"])
        return block["text"]

    def call(self, tool, **arguments):
        return json.loads(self.text(tool, format="json", **arguments))

    def open(self):
        while (reply := self.call("workspace"))["index"]["state"] != "ready":
            pass
        return reply
