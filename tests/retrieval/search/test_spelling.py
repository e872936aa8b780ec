import pytest

from retrieval.documents import Audience, Document, Kind, Scope
from retrieval.search.spelling import Spelling

TEXT = (
    "Cancel your subscription to get a refund of the invoice. Pin a stream, pull from MSSQL, "
    "and connect a webhook to Paperless. The font is done. Set max_retries in the configuration."
)


@pytest.fixture
def correct(database, library):
    library.put("help", [Document("billing", "Billing", TEXT)])
    spelling = Spelling(database, "en")
    return lambda text, *scope: spelling.correct(text, Scope(*scope))


def test_a_slip_becomes_the_help_centers_word(correct):
    meant = {
        "refnud": "refund",
        "Cancle my subscripton!": "cancel my subscription!",
        "where is my (invoce)?": "where is my (invoice)?",
        "the confgiuraton of paperles": "the configuration of paperless",
        "add a wbehook": "add a webhook",
    }
    assert {typed: correct(typed) for typed in meant} == meant


def test_identifiers_names_and_real_words_stay_as_typed(correct):
    kept = [
        "max_retrys, refnud.py, --cancle, /invoce, REFNUD, refnud2, ann@invoce.com and cancleNow",
        "run `cancle refnud` or\n```\ninvoce\n```",
        "ask Cancle about it",
        "a poll for my steam refunds",
        "i dont use mysql, and cant unpin it",
    ]
    assert [correct(text) for text in kept] == kept


def test_the_words_are_those_of_the_articles_that_the_asker_may_see(correct, library):
    assert correct("discuont") == "discuont"
    library.put("wiki", [Document("d", "Discount", "For staff.", audience=Audience.STAFF)])
    ticket = Document("1", "Refnud", "Sent.", kind=Kind.TICKET, problem="I want a refnud")
    library.put("tickets", [ticket])
    assert correct("discuont refnud") == "discuont refund"
    assert correct("discuont refnud", Audience.STAFF) == "discount refund"


def test_another_language_has_its_own_dictionary_or_no_correction(database, library):
    library.put("help", [Document("r", "Rechnung", "Die Rechnung steht im Konto.")])
    found = [Spelling(database, code).correct("meine rechnugn", Scope()) for code in ("de", "fi")]
    assert found == ["meine rechnung", "meine rechnugn"]
