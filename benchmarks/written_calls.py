"""For call_graph.py: which of the calls that `icn probe`'s tracer saw are written as calls in the source.

A call instruction in one function must start the other. Properties, operators, `with`, generators and what a built-in
calls back (`len(x)`, `sorted(key=f)`) do not. The trace must come from this version of Python, for its bytecode.
"""

import builtins
import dis
import inspect
import linecache
from functools import cache


def is_written_call(root, call):
    if not call.is_direct or call.callee.name.startswith("<"):
        return False
    if any(code.co_flags & inspect.CO_COROUTINE for code in compiled(root, call.callee)):
        return False  # its frame starts when it is first awaited, not where it was called
    return any(
        calls_by_name(code, call) for code in compiled(root, call.caller) if code.co_flags & inspect.CO_NEWLOCALS
    )


def calls_by_name(caller, call):
    instruction = next(item for item in reversed(instructions(caller)) if item.offset <= call.instruction)
    if "CALL" not in instruction.opname:
        return False
    name = call.callee.name
    if name.startswith("__") and name not in ("__init__", "__new__", "__call__"):
        return f".{name}(" in source_of(caller, instruction)
    called = source_of(caller, instruction).partition("(")[0]
    return called == "super" or not hasattr(builtins, called)


def compiled(root, traced):
    """Two lambdas may share a line."""
    return [code for code in code_in(root / traced.path) if (code.co_firstlineno, code.co_name) == traced[1:]]


@cache
def code_in(file):
    found = [compile(file.read_bytes(), file, "exec")]
    for code in found:  # grows as it goes
        found += filter(inspect.iscode, code.co_consts)
    return found


def source_of(code, instruction):
    line, _, column, _ = instruction.positions
    return linecache.getline(code.co_filename, line).encode()[column:].decode()


@cache
def instructions(code):
    return list(dis.get_instructions(code))
