import pytest

from adapters.web.addresses import own_page, with_notice


@pytest.mark.parametrize(
    "address", ["", "review", "//example.com", "/\\example.com", "/\t/example.com", "https://a.b/"]
)
def test_only_own_pages_are_returned_to(address):
    assert own_page(address) == "/"


def test_a_notice_replaces_the_last_and_keeps_the_query_and_fragment():
    address = own_page("/library?q=a%26b&did=3&done=voted#reply")
    assert with_notice(address, did=4) == "/library?q=a%26b&did=4#reply"
    assert with_notice("/review?did=3") == "/review"
