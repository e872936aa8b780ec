import pytest

from retrieval.search.opposites import direction_of


@pytest.mark.parametrize(
    ("question", "text", "is_opposed"),
    [
        ("Turn off two-factor", "Turn it on: scan the code.", True),
        ("how do I switch the weekly digest off", "Enabling the digest", True),
        ("Turn off two-factor", "Turn it on here. To disable it, ask an owner.", False),
        ("Turn off two-factor", "Two-factor takes a code.", False),
        ("how to export clients", "Importing clients", True),
        ("how do I unblock someone", "Blocking a user", True),
        ("how do I unblock someone", "Blocked users can be unblocked.", False),
        ("delete a tag", "Create a tag. The bin removes it.", False),
    ],
)
def test_a_text_is_opposed_when_it_tells_only_of_the_reverse(question, text, is_opposed):
    assert direction_of(question).is_opposed_by(text) is is_opposed


@pytest.mark.parametrize(
    "question", ["enable or disable the digest", "we enabled it, and I am unable to pay", "refund"]
)
def test_only_one_action_that_is_asked_for_gives_a_direction(question):
    assert direction_of(question) is None
