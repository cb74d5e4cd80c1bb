import pytest

from support.browser import Visit, chromium
from support.exchange import make_shop
from support.explorer import saved, serving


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
    with serving(shop) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a page. Afterwards it proves that the page logged no error and asked no other server."""
    visits = []

    def open_page(url, **options):
        visits.append((Visit(browser, url, reduced_motion="reduce", **options), url))
        return visits[-1][0].page

    yield open_page
    for visited, url in visits:
        visited.page.close()
        assert visited.errors == []
        assert [sent for sent in visited.requests if not sent.startswith(url.partition("#")[0])] == []


@pytest.fixture
def page(visit, shop):
    return visit(saved(shop))
