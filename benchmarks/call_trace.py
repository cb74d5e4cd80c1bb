"""A pytest plugin for call_graph.py: it writes down the direct calls between one package's functions.

A call is direct when a call instruction in one function starts the other. Properties, operators, `with`, resumed
generators and what a built-in calls back (`len(x)`, `sorted(key=f)`) are not.
"""

import builtins
import dis
import inspect
import json
import linecache
import os
import sys
import threading
from functools import cache

PACKAGE = os.environ["TRACED_PACKAGE"] + os.sep
seen = set()


def on_event(frame, event, _):
    if event == "call" and frame.f_code.co_filename.startswith(PACKAGE):
        caller = frame.f_back
        if caller and caller.f_code.co_filename.startswith(PACKAGE):
            seen.add((caller.f_code.co_filename, caller.f_code, caller.f_lasti, frame.f_code.co_filename, frame.f_code))


def pytest_runtest_setup():
    threading.setprofile(on_event)
    sys.setprofile(on_event)


def pytest_sessionfinish():
    sys.setprofile(None)
    calls = {
        (place(caller), place(callee))
        for _, caller, offset, _, callee in seen
        if is_function(caller) and is_direct(caller, offset, callee)
    }
    with open(os.environ["TRACE_FILE"], "w", encoding="utf-8") as file:
        json.dump(sorted(calls), file)


def place(code):
    return code.co_filename, code.co_firstlineno


def is_function(code):
    return bool(code.co_flags & inspect.CO_NEWLOCALS)


def is_direct(caller, offset, callee):
    instruction = next(item for item in reversed(instructions(caller)) if item.offset <= offset)
    if "CALL" not in instruction.opname or not is_function(callee) or callee.co_name.startswith("<"):
        return False
    if callee.co_flags & (inspect.CO_GENERATOR | inspect.CO_COROUTINE):
        return False  # its frame starts when it is first resumed, not where it was called
    if callee.co_name.startswith("__") and callee.co_name not in ("__init__", "__new__", "__call__"):
        return f".{callee.co_name}(" in source_of(caller, instruction)
    called = source_of(caller, instruction).partition("(")[0]
    return called == "super" or not hasattr(builtins, called)


def source_of(code, instruction):
    line, _, column, _ = instruction.positions
    return linecache.getline(code.co_filename, line).encode()[column:].decode()


@cache
def instructions(code):
    return list(dis.get_instructions(code))
