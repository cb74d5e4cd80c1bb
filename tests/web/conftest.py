import threading

import pytest

from icn.web.serving import Server
from icn.web.site import Site
from support.exchange import make_shop


@pytest.fixture
def shop(tmp_path):
    """Four memories, of which the one on `refund` is stale."""
    repo = make_shop(tmp_path / "shop")
    bug = repo.remember("Customers were billed twice", "charge", kind="bug_fix", reasoning="The gateway timed out.")
    repo.remember("Never retry", "charge", kind="invariant", severity="critical", caused_by=[bug])
    repo.remember("Refunds may repeat", "refund", kind="decision")
    repo.remember("</script><img src=x onerror=alert(1)><!--", "Cart", reasoning="<b>bold</b> </SCRIPT> $& \u2028")
    return repo.replace("shop/billing.py", "retries=3", "retries=9")


@pytest.fixture
def server(shop):
    with Server(Site(str(shop.root)), 0) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()
