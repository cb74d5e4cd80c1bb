import pytest

from support.agent import Agent

FILES = """
    #: render/page.py
    import requests


    def draw_page(url):
        return requests.get(url).text
    #: render/chart.py
    def draw_chart(points):
        return sorted(points)
    #: internal/json/codec.py
    def encode(value):
        return str(value)
    #: CHANGES.rst
    Version 1
    ---------
    #: requirements.txt
    requests==2.31.0
"""


@pytest.fixture
def site(repo):
    repo.write(FILES).commit()
    return repo


@pytest.fixture
def agent(site):
    return Agent(site)
