import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from retrieval.redaction import Redactor, mask_secrets
from storage.errors import DeskhandError

# Joined at run time, so that secret scanners find nothing in this file.
RANDOM = "q7Zk2" + "Xv9Lm" + "4Tb8W" + "c1Rj6" + "Hn3Fy" + "5Pd0G" + "s7"
HEX = "9f3a" + "07c1" + "be52" + "d864"
CARD = " ".join(["4242"] * 4)
IBAN = "GB82 WEST " + "1234 5698 7654 32"
KEY_FENCE = "-----{} RSA PRIVATE" + " KEY-----"


def redact(text, *names, keep=()):
    return Redactor(keep).redact(text, names).text


CREDENTIALS = [
    ("Key {}.", "sk_" + "live_" + RANDOM[:24], "[secret]"),
    ("Try `{}` again", "gh" + "p_" + RANDOM, "[secret]"),
    ("Escaped {} too", "sk\\_" + "test\\_" + RANDOM[:20], "[secret]"),
    ("Bot {}", "xox" + "b-1234-5678-" + HEX, "[secret]"),
    ("Id {}", "AK" + "IA" + "Q7ZK2XV9LM4TB8WC", "[secret]"),
    ("Got {} back", "ey" + "J" + RANDOM + "." + RANDOM + "." + HEX, "[secret]"),
    ("I pasted {} there", RANDOM, "[secret]"),
    ("Authorization: Bearer {}", HEX, "[secret]"),
    ('{{"client_secret": "{}"}}', HEX, "[secret]"),
    ("API_KEY={}\nDEBUG=1", HEX, "[secret]"),
    ("my password is {} and it fails", "Otter" + "-42!", "[secret]"),
    ("I reset your password to **{}**.", "Otter" + "42", "[secret]"),
    ("Password: {}\nPlease help", "sun" + "flower", "[secret]"),
    ("<password>{}</password>", "sun" + "flower", "[secret]"),
    ("curl -u ana:{} localhost", "sun" + "flower", "[secret]"),
    ("postgres://app:{}@db.internal/app", "sun" + "flower", "[secret]"),
    ("The verification code is {}.", "481 920", "[secret]"),
    ("The password you sent, {}, has expired", "pine" + "4trees", "[secret]"),
    ("Sign in with {} and change it", "Lantern" + "2022", "[secret]"),
    ("I typed {} from the authenticator", "739204", "[secret]"),
    ("See {}", "https://clips.example.net/c/" + RANDOM[:12], "[private link]"),
    ("CVV {}", "123", "[secret]"),
    ("{}\nis mine", f"{KEY_FENCE.format('BEGIN')}\n{HEX}\n{KEY_FENCE.format('END')}", "[secret]"),
    ("{}\n\nis cut off", f"{KEY_FENCE.format('BEGIN')}\n{HEX}\n{HEX}", "[secret]"),
    ("Open {}.", f"https://app.example.com/reset?token={HEX}", "[private link]"),
    ("Open {}", f"https://app.example.com/invitations/{HEX}", "[private link]"),
    ("Open {}", f"https://files.example.com/a.pdf?e=1&X-Amz-Signature={HEX}", "[private link]"),
    ("Paid with {} 12/29", CARD, "[card number]"),
    ("In 2025 {} worked", CARD, "[card number]"),
    ("Use {}.", CARD.replace(" ", ""), "[card number]"),
    ("Use {}.", CARD.replace(" ", "\u00a0"), "[card number]"),
    ("Use {}.", CARD[:9] + "\n" + CARD[10:], "[card number]"),
    ("Open {}", f"https://app.example.com/i/{HEX}{HEX}", "[private link]"),
    ("A new password for you: {}", "Otter" + "-42", "[secret]"),
    ("number={}&month=9", CARD.replace(" ", ""), "[card number]"),
    ("Send to {}", IBAN[:14] + "\n" + IBAN[15:], "[bank account]"),
    ("Open {}", f"app.example.com/pay/{HEX}", "[private link]"),
    ("I logged in as studio with {}.", "Otter" + "#2025", "[secret]"),
    ("Backup codes: {} fail", "48192011, 73310482", "[secret]"),
    ("The PIN for the portal is {}.", "4092", "[secret]"),
    ("Amex {}", "3782 822463 " + "10005", "[card number]"),
    ("My card number is {}", CARD[:-1] + "3", "[card number]"),
    ("Send to {} then tell me", IBAN, "[bank account]"),
    ("Send to {} with thanks", "BE68 5390 " + "0754 7034", "[bank account]"),
    ("Send to {}", IBAN.replace(" ", "").lower(), "[bank account]"),
    ("IBAN: {} is refused", IBAN[:-1] + "3", "[bank account]"),
]
PERSONAL_DATA = [
    ("Write to {}.", "jane.o'neil+bills@mail.example.org", "[email]"),
    ("Write to {}.", "jane\\_doe@example.org", "[email]"),
    ("Write to _{}_.", "jane@example.org", "[email]"),
    ("Write to {}", "<jane@example.org>", "[email]"),
    ("Write to {}", "[jane@example.org](mailto:jane@example.org?subject=Hi)", "[email]"),
    ("Write to {}", "jane [at] example [dot] org", "[email]"),
    ("/users?email={}&page=2", "jane%40example.org", "[email]"),
    ("Write to {}", "jane at example dot org", "[email]"),
    ("I typed {} by mistake", "jane@example,org", "[email]"),
    ("Sort code {}", "00-11-22", "[bank account]"),
    ("SSN {}", "078-05-1120", "[personal detail]"),
    ("Server {} is down", "10.1.1.5", "[IP address]"),
    ("Try {}", "202-555-0143 ext. 12", "[phone]"),
    ("Try {}", "(11) 95555-0137", "[phone]"),
    ("It is {} 9 to 5", "+44 20 7946 0958", "[phone]"),
    ("Try {}.", "(202) 555-0143", "[phone]"),
    ("Try ({}).", "202.555.0143", "[phone]"),
    ("Try {}", "020 7946 0958", "[phone]"),
    ("Try {}", "01 99 00 12 34", "[phone]"),
    ("Call me on {}", "2025550143", "[phone]"),
    ("Tap {}", "[+1 202 555 0143](tel:+12025550143)", "[phone]"),
    ("Blocked {}.", "203.0.113.9", "[IP address]"),
    ("Server {}:8080", "10.0.0.7", "[IP address]"),
    ("My IP is {}", "8.5.5.4", "[IP address]"),
    ("From {}.", "2001:db8::8a2e:370:7334", "[IP address]"),
]


@pytest.mark.parametrize(("sentence", "value", "placeholder"), CREDENTIALS + PERSONAL_DATA)
def test_value_becomes_a_placeholder(sentence, value, placeholder):
    redacted = redact(sentence.format(value))
    assert redacted == sentence.format(placeholder)
    assert redact(redacted) == redacted


@pytest.mark.parametrize(("sentence", "value", "placeholder"), CREDENTIALS)
def test_chat_messages_lose_credentials(sentence, value, placeholder):
    assert mask_secrets(sentence.format(value)) == sentence.format(placeholder)


def test_chat_messages_keep_contact_details():
    text = "I am jane@example.org, +44 20 7946 0958, at 203.0.113.9"
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "Errors E42, ERR_4012, 0x80070005 and SQLSTATE 08001",
        "Ledger 8.5.5.4, version 192.1.0.3, Base 10.5.0.7, upgrading from 7.0.0.1 to 7.0.0.25",
        "On 2025-03-14 10:22:31, 14.03.2025 and 03/14/2025, or call on 01.02.2025",
        "Order 202-555-0143, invoice #2025550143, order number " + CARD.replace(" ", ""),
        "It took 1741947751000 ms and cost 1 234 567.89",
        "Listen on 127.0.0.1 or ::1 with mask 255.255.255.0; see Face::add at 10:22:31",
        "My password is incorrect. Password: required. The token is expired.",
        "Authorization: Bearer YOUR_API_KEY, token=<token>, password=$DB_PASSWORD",
        "password = config.getPassword(name)",
        "https://help.example.com/articles/360012-reset-password?code=ERR_4012#step-2",
        f"https://code.example.com/app/commit/{HEX}{HEX}01234567",
        "TestS3BucketV2ListingWithRetries failed for 123e4567-e89b-12d3-a456-426614174000",
        "Levels 06.30.05.00 (AIX) 8.0.50.88, supported 04/2009 12/31/2011",
        "Mount abfs://reports@store.example.net with aes128-gcm@openssh.com",
        "My password fails with Office365, see https://youtu.be/aB3dE9xYz1Q; account 12345678",
        "Upload logo@2x.png, install left-pad@1.3.0, escape a\\_b\\*c",
    ],
)
def test_technical_detail_survives(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Jane Okafor", "JANE OKAFOR, okafor and Jane's", "[name], [name] and [name]'s"),
        ("Jane Okafor", "/home/jane_okafor and @janeokafor", "/home/[name] and @[name]"),
        ("Jane Okafor", "Logged in as jokafor", "Logged in as [name]"),
        (
            "Grace Hunt",
            "Grace set a grace period for G. Hunt",
            "[name] set a grace period for [name]",
        ),
        ("Okafor, Jane", "Ask Jane Okafor, not Janet", "Ask [name], not Janet"),
        ("José Núñez", "jose nunez wrote", "[name] wrote"),
        ("Ana van der Berg", "Ana van der Berg has a van", "[name] has a van"),
        ("Sean O'Brien", "Mr O'Brien said o", "Mr [name] said o"),
        ("Will Tanner", "Will Tanner will call. Will it work?", "[name] will call. Will it work?"),
        (
            "Will Tanner",
            "hi will, I told Will. Will agreed",
            "hi [name], I told [name]. [name] agreed",
        ),
        ("Mark Price", "Mark the price, then click Mark as paid", None),
        ("May Chen", "It may renew in May or on May 3", None),
        ("Katherine Al-Sayed", "Kate Alsayed, or Catherine", "[name], or [name]"),
        ("Novak, Mira", "username mnovak of the Novaks", "username [name] of the [name]"),
        ("William Foster", "Click Bill now. Faster exports follow.", None),
        ("Don Reyes", "Don't retry", None),
        ("山田 太郎", "山田様、山田太郎です", "[name]様、[name]です"),
        ("Quillfeather Support", "Quillfeather Support can help", None),
        ("Dana from Quillfeather", "Dana likes Quillfeather", "[name] likes Quillfeather"),
        ("", "Nobody is named", None),
    ],
)
def test_names_go_and_ordinary_words_stay(name, text, expected):
    assert redact(text, name) == (expected or text)


def test_a_kept_domain_spares_role_addresses_but_not_employees():
    text = "billing@example.com, dana@example.com, billing@notexample.com"
    assert redact(text, keep=["example.com"]) == "billing@example.com, [email], [email]"


def test_kept_contacts_survive_however_they_are_written():
    keep = ["Dana@example.com", "+44 20 7946 0000", "198.51.100.7"]
    text = "[Mail](mailto:dana@example.com), 020 7946 0000, +442079460000 or 198.51.100.7"
    assert redact(f"{text}, not 020 7946 0001", "Dana", keep=keep) == f"{text}, not [phone]"


def test_an_unusable_keep_entry_is_named():
    with pytest.raises(DeskhandError, match="'front desk' is not an e-mail address"):
        Redactor(["front desk"])


def test_counts_are_by_kind():
    text = f"Jane, jane@example.org, jo@example.org, {CARD}"
    assert Redactor().redact(text, ["Jane"]).counts == {"name": 1, "email": 2, "card": 1}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (f"[Reset it](https://example.com/r?token={HEX})", "Reset it ([private link])"),
        ("[Ask Jane](mailto:jo@example.org)", "Ask [name] ([email])"),
        ("Jane: thanks", "[name] : thanks"),
        ("Jane(owner)", "[name] (owner)"),
    ],
)
def test_placeholders_are_not_read_as_markdown(text, shown):
    assert MarkdownIt().render(redact(text, "Jane")) == f"<p>{shown}</p>\n"


@pytest.mark.parametrize(
    "unit",
    ["a", "1", "1 ", "1.", "a.", "a@", "a:", "[", "[a](", "\\_", "token", "pwd=", "eyJ-", "Jane "],
)
@pytest.mark.long
def test_long_repetitive_text_is_searched_to_its_end(unit):
    text = unit * (100_000 // len(unit)) + "\n\nand jane@example.org"
    assert redact(text, "Jane").endswith("and [email]")


@given(st.text(), st.text(max_size=20))
def test_an_address_goes_whatever_surrounds_it(noise, name):
    assert "jo@example.org" not in redact(f"{noise} jo@example.org {noise}", name)


def test_masking_a_question_loads_no_third_party_library():
    script = (
        "import sys; from retrieval.redaction import mask_secrets; mask_secrets('Why E42?');"
        "print({'phonenumbers', 'stdnum', 'sqlalchemy', 'regex'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "set()\n"


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("Send it to 3 Mill Road, York YO1 7HH today.", "Send it to [address] today."),
        ("At 900 N Pier Ave, Suite 4, Oakland, CA 94607.", "At [address]."),
        ("Flat 2, 18 Elm Court  \nBath  \nBA1 1AA", "[address]"),
        ("An Lindenweg 4a, 04109 Leipzig gesendet", "An [address] gesendet"),
        ("au 12 rue de la Gare, 69002 Lyon.", "au [address]."),
        ("Moved to 7 Birch Close.", "Moved to [address]."),
        ("ship it to 402 n elm st, denton tx 76201 asap", "ship it to [address] asap"),
        ("Adresse: Am Alten Hafen 3, 27568 Bremerhaven", "Adresse: [address]"),
        ("We are at The Forge, High Street, Burford OX18 4QA.", "We are at [address]."),
        ("Course 12, Unit 3 needs Windows 10, KB 50123.", None),
        ("DOB: 04/03/1990", "DOB: [personal detail]"),
        ("Herr Koehler, Köhler, Kohler", "Herr [name]"),
        ("Sync up to 2 Google Drive folders.", None),
        ("Via Settings 2 users can be added.", None),
    ],
)
def test_addresses_birth_dates_and_respelt_names(text, redacted):
    assert Redactor().redact(text, ["Jo Köhler"]).text == (redacted or text)
