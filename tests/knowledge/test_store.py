"""Which memories are on some code, and what reading the store costs a hook."""

import subprocess
import sys

import pytest

from icn.store import placements
from icn.store.placements import Code

SOURCE = """class Till:
    def ring(self, price):
        tax = price * 0.2
        return price + tax

    def close(self):
        return None
"""
GONE = "\n\ndef void(sale):\n    raise ValueError(sale)\n"
RING = Code("till.py", "Till.ring", 2, 4)


@pytest.mark.parametrize(
    ("code", "options", "expected"),
    [
        (RING, {}, "class file method span"),
        (RING, {"own": True}, "method span"),
        (RING, {"own": True, "retired": True}, "method resolved span"),
        (RING, {"kinds": ["invariant"]}, "method"),
        (Code("till.py", "Till.ring"), {"own": True}, "method"),
        (Code("till.py", "Till.ring", 6, 7), {"own": True}, ""),  # as an overload would be
        (Code("till.py"), {}, "class file method sibling span"),
        (Code("till.py"), {"orphans": True}, "class file method orphan sibling span"),
        (Code("till.py"), {"newest": 1}, "span"),
        (Code("other.py"), {}, ""),
    ],
)
def test_the_memories_on_some_code(repo, code, options, expected):
    repo.write({"till.py": SOURCE + GONE})
    names = {
        repo.remember("It holds one day", "Till"): "class",
        repo.remember("Kept in cents", files=["till.py"]): "file",
        repo.remember("Never rounds", "Till.ring", kind="invariant"): "method",
        repo.remember("Safe to repeat", "Till.close"): "sibling",
        repo.remember("Always refuses", "void"): "orphan",
        (resolved := repo.remember("Was slow once", "Till.ring")): "resolved",
        repo.remember("The rate is law", files=["till.py:3-3"]): "span",
    }
    repo.call("memory", action="resolve", memory_id=resolved)
    repo.write({"till.py": SOURCE})
    with repo.session() as call:
        found = placements.on_code(call.open().store, [code], **options)
    assert sorted(names[it.memory_id] for it in found) == expected.split()


def test_reading_the_store_and_the_catalog_imports_nothing_slow():
    program = """
import sys
before = set(sys.modules)
from icn.repo import catalog
from icn.store import activity, connection, history, memories, placements, verdicts, vouchings
print(*set(sys.modules) - before)
"""
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "icn.store.memories" in modules
    assert not {"typing", "dataclasses", "pathlib", "pydantic", "subprocess"} & set(modules)
