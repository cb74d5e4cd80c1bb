import pytest

from support.optional import missing

BILLING = """\
import functools


@functools.cache
def charge(order):
    return send(order, retries=0)


def send(order, retries):
    return order.total
"""


@pytest.fixture
def rule(repo):
    """The id of a rule on `charge`, in a committed billing.py."""
    try:
        import pygls  # noqa: F401
    except ImportError:
        missing("pygls is not installed")
    repo.write({"billing.py": BILLING}).commit()
    return repo.remember("Never retry a payment", "charge", kind="invariant")
