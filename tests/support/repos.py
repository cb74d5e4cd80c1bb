"""A real temporary git repository, and the tools called on it in this process."""

import json
import re
import subprocess
import textwrap
from pathlib import Path

from icn.tools import catalogue
from icn.tools.session import Call, Caller

HUMAN = Caller(authority="human")
SERVER = Caller(is_server=True)


def split_files(text):
    """Several files in one string, each after a line `#: path`."""
    _, *parts = re.split(r"^#: (.+)\n", textwrap.dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


class Repo:
    def __init__(self, root):
        self.root = Path(root).resolve()

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main")
        return repo

    def clone(self, destination, *options):
        self.git("clone", "-q", *options, str(self.root), str(destination))
        return Repo(destination)

    def git(self, *args):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "gc.auto=0"]
        done = subprocess.run(["git", "-C", str(self.root), *identity, *args], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout.strip()

    def write(self, files):
        """`files` maps paths to text, bytes or None (delete); or is one string for `split_files`."""
        for name, content in (split_files(files) if isinstance(files, str) else files).items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def replace(self, name, old, new):
        assert old in self.read(name)
        return self.write({name: self.read(name).replace(old, new)})

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def text(self, tool, caller=None, **arguments):
        return catalogue.call(tool, {"root": str(self.root), **arguments}, caller)

    def call(self, tool, caller=None, **arguments):
        return json.loads(self.text(tool, caller, format="json", **arguments))

    def remember(self, summary, *symbols, **arguments):
        """Record, and return the primary memory's id."""
        return self.call("record", summary=summary, symbols=list(symbols), **arguments)["primary_memory"]

    def memory(self, memory_id):
        return self.call("memory", action="get", memory_id=memory_id)["memory"]

    def session(self):
        """`with repo.session() as call: ws = call.open()`"""
        return Call(str(self.root))
