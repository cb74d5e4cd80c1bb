"""The real model, downloaded once as a user would."""

import time

import pytest

from icn.errors import IcnError
from icn.meaning import enabling
from icn.repo import folders
from support.optional import missing

FILES = '''
    #: geometry.py
    def gap(a, b):
        """Euclidean distance between two points."""
        return sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2)
    #: accounts.py
    def erase_customer(customer):
        """Delete the customer's account."""
        customers.remove(customer)
    #: billing.py
    def charge(order):
        return send(order, retries=0)
    #: pictures.py
    def thumbnail(image):
        """Resize the image."""
        return image.resize(64, 64)
'''


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INFINITE_CODE_HOME", str(home := tmp_path_factory.mktemp("model")))
        patch.setenv("HF_HOME", str(home / "hub"))
        try:
            enabling.enable(enabling.USUAL)
        except IcnError as error:
            missing(str(error))
        (folder,) = (home / folders.models_folder()).iterdir()
        return folder


@pytest.fixture
def project(repo):
    repo.write(FILES).commit()
    return repo


@pytest.fixture
def enabled(model_folder):
    yield enabling.enable(str(model_folder))
    enabling.disable()  # which ends any builder


@pytest.fixture
def ready():
    def wait(door):
        deadline = time.monotonic() + 120
        while (state := door.call("workspace")["index"]["vectors"]) == "building" and time.monotonic() < deadline:
            time.sleep(0.2)
        assert state == "ready"

    return wait
