"""Ask `investigate`, and read one thing off its reply."""


def found(repo, query, **arguments):
    """The capsules, best first: each a symbol's name, or the path of a file."""
    return [c["symbol"] or c["path"] for c in repo.call("investigate", query=query, **arguments)["capsules"]]


def recalled(repo, query, **arguments):
    """The ids of all the memories in the reply, in its order."""
    reply = repo.call("investigate", query=query, **arguments)
    return [m["id"] for m in [*(m for c in reply.get("capsules", []) for m in c["memories"]), *reply["memories"]]]


def rule(repo, summary, *symbols, severity="high"):
    return repo.remember(summary, *symbols, kind="invariant", severity=severity)
