import pytest

from bot.staff.quote_diff import replacement_for

RULE = "Refunds are paid within 14 days of the charge."
OTHERS = [f"Plan {n} has its own seats, storage and support hours." for n in range(12)]


@pytest.mark.parametrize(("marker", "between"), [("", " "), ("- ", "\n")], ids=["prose", "list"])
def test_a_quote_from_the_middle_of_a_long_block_is_followed(marker, between):
    def article(*middle):
        return between.join(marker + each for each in [*OTHERS[:6], *middle, *OTHERS[6:]])

    quote, edited = marker + RULE, RULE.replace("14", "30")
    assert replacement_for(quote, article(RULE)) is None
    assert replacement_for(quote, article(edited)) == marker + edited
    assert replacement_for(quote, article()) == ""
