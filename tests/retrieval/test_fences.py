import pytest

from retrieval.escaping import fence_at_start


@pytest.mark.parametrize("line", ["```", "  ~~~", "````md", '```py title="a"', "~~~ `a`"])
def test_a_fence_is_found(line):
    assert fence_at_start(line)


@pytest.mark.parametrize(
    "line", ["``", "~~gone~~", "```inline```", "See ```", "`" * 99_999 + "a`"], ids=range(5)
)
def test_inline_marks_are_no_fence(line):
    assert not fence_at_start(line)
