import pytest

from support.agent import Agent

FILES = """
    #: billing.py
    def charge(order):
        return send(order, retries=0)


    def refund(order):
        return send(order.negated())
    #: notes.py
    def greet():
        return "hello"
"""


@pytest.fixture
def shop(repo):
    repo.write(FILES).commit()
    return repo


@pytest.fixture
def rule(shop):
    return shop.remember("Never retry a charge: the gateway is not idempotent", "charge", kind="invariant")


@pytest.fixture
def agent(shop):
    return Agent(shop)
