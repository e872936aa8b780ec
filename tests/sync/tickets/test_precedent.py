import json
from importlib.resources import files

import pytest

from retrieval.chunking import chunk
from retrieval.chunking.tickets import ticket_passages
from retrieval.documents import Audience, Document
from retrieval.redaction import Redactor
from sync.cleaning import clean_body
from sync.source import Reply, Ticket
from sync.tickets import precedent_of

PROBLEM = "The export stops halfway whenever I include the invoices for our client Bramble Hotels."
FIX = "Open Settings > Exports and turn off attachments."


def agent(text):
    return Reply(text, by_agent=True)


def customer(text):
    return Reply(text, by_agent=False)


def precedent(*replies, subject="Export stops", description=PROBLEM, names=()):
    ticket = Ticket("1", subject, description, replies, names)
    return precedent_of(ticket, Redactor(["example.com"]))


def test_a_whole_conversation_becomes_a_problem_and_its_solution():
    result = precedent(
        agent("We have received your request and will get back to you within a day."),
        agent("Hi Noor,\n\nThanks for writing in! Which error do you see?\n\nBest,\nIvo"),
        customer("It says E42.\n\nOn Mon, 3 Mar 2025, Ivo wrote:\n> Which error do you see?"),
        agent(f"Hi Noor,\n\nSorry about that. {FIX} Let me know how it goes!\n\nBest,\nIvo"),
        customer("That worked, thanks!"),
        agent("Glad it helped! By the way, you can also use the API for large exports."),
        subject="RE: Fwd: Export stops for Noor",
        description=f"Hello,\n\n{PROBLEM}\n\nThanks,\nNoor Haddad\nOwner | +1 202 555 0143",
    )
    assert result.title == "Export stops for [name]"
    assert result.problem == f"{PROBLEM}\n\nIt says E42."
    assert result.resolution == FIX
    assert result.redactions == {"name": 1}


@pytest.mark.parametrize(
    "replies",
    [
        [agent("Try another browser."), customer("Still failing."), agent(FIX)],
        [agent(FIX), customer("Thanks."), agent("You're welcome! I'll close this ticket now.")],
        [agent("I'm looking into it."), agent(FIX), agent("Just checking in. Did that help?")],
        [agent(FIX), customer("It didn't work at first, but it works now."), agent("Great!")],
        [agent(FIX), customer("I am out of the office until Monday. Phone not working.")],
        [agent(FIX), agent("How would you rate the support you received? Click below.")],
    ],
)
def test_the_reply_that_solved_it_is_chosen(replies):
    assert precedent(*replies).resolution == FIX


@pytest.mark.parametrize(
    "replies",
    [
        [],
        [customer("Never mind, I restarted and it works now.")],
        [agent("This is an automated reply. Our hours are 9 to 5.")],
        [agent("Could you send a screenshot?"), agent("We haven't heard back from you.")],
        [agent("Try another browser."), customer("No luck."), agent("Closing this ticket.")],
        [agent("")],
        [agent(PROBLEM)],
    ],
)
def test_no_precedent_without_an_agents_solution(replies):
    assert precedent(*replies) is None


@pytest.mark.parametrize(
    "resolution",
    [
        "Fixed",
        "Turn it off.\n\nThanks!\n\nLimits\nAn import may hold up to 250 rows.",
        "Run this in the console:\n\n> qf export --reset\n\nThen restart.",
        "Ask the owner of the workspace:\n\nSam",
        "Add an internal note: click the lock.",
        "It is under Exports.\n\nContact Support",
        "Sorry, attachments need the Studio plan.",
        "Turn off your out of office auto-reply, which answers each reminder.",
        "We received your request and refunded the charge.",
        "Set the range:\n\nFrom: 1 March\nTo: 31 March",
        "Turn these off:\n\n- Attachments\n- Logos",
        "Run:\n\n```\n> qf export\n--\n\n\nThanks\n```",
        f"{FIX}\n\n> **Note:** this affects\n> everyone.",
        'Click "Export stops" in the list.',
    ],
)
def test_a_files_resolution_is_kept_as_written(resolution):
    assert precedent(agent(resolution)).resolution == resolution


@pytest.mark.parametrize(
    "reply",
    [
        f"{FIX}\n\nOn Mon, 3 Mar 2025 at 09:12, Noor <noor@example.org>\nwrote:\n\n> It is broken",
        f"{FIX}\n\nOn Mon, 3 Mar 2025 at 09:12, Noor \\<  \nnoor@example.org>  \nwrote:  \nBroken",
        f"{FIX}\n\nAm 03.03.2025 um 09:12\nschrieb Noor:\nEs geht nicht",
        f"{FIX}\n\n**Private note:** no discounts.\n\nNone at all.",
        f"{FIX} Note to team - no discounts.",
        f"{FIX} [internal: no discounts]",
        f"{FIX}\n\nIvo Marek | Senior Engineer\nAcme Inc, 9 Pier St, Oakland",
        f"{FIX}\r\n\r\n-----Original Message-----\r\nIt is broken",
        f"{FIX}\n\n**From:** Noor\n**Sent:** Monday\n**To:** Support\n\nIt is broken",
        f"{FIX}\n\nAm 03.03.2025 um 09:12 schrieb Noor:\nEs geht nicht",
        f"On 3 March, Noor wrote:\n> It is broken\n\n{FIX}",
        f"##- Please type your reply above this line -##\n\n{FIX}",
        f"{FIX}\n\nHow would you rate our support? Good or bad?",
        f"> It is broken\n\n{FIX}",
        f'You wrote: "our client Bramble Hotels"\n\n{FIX}',
        f"{PROBLEM}\n\n{FIX}",
        f"Hi Noor, {FIX} Cheers, Ivo",
        f"Dear Ms. Haddad,\n\n{FIX}\n\n--\nIvo Marek\nWe love helping you with anything.",
        f"{FIX}\n\nSam",
        f"{FIX}\n\nRegards,\n\nIvo Marek\nWe make invoices easy for everyone.\nT: 555 0134",
        f"{FIX}\n\nBest,\nIvo\n\nOn 3 March, Noor wrote:\n> Why?\n\nYou got this as a member.",
        f"{FIX}\n\nOn 3 March, Noor wrote:\n\\> {PROBLEM[:66]}\n{PROBLEM[67:]}\n\\> Noor",
        f"Hi team\n{FIX}\n\nSent from my phone",
        f"Thanks!\n\n{FIX}\n\n- Ivo",
        f"{FIX}\n\nIvo Marek\nSupport lead\n+1 202 555 0100",
        f"{FIX}\n\nIvo\nQuillfeather Support",
        f"{FIX}\n\nKind regards,  \n**Ivo**\n\nThis email and its attachments are confidential.",
    ],
)
def test_quotes_greetings_and_signatures_are_dropped(reply):
    assert precedent(agent(reply)).resolution == FIX


ASKED = "Can the guests whom we invite to a video comment on it, or must they\nsign up?"
SEAT = "Does bo@example.org use a seat?"
WROTE = "On 3 Mar 2025, Noor wrote:"
WRAPPED = ASKED.replace("\n", "\n> ")


@pytest.mark.parametrize(
    "mail",
    [
        f"Hi Noor, answers inline.\n\n{WROTE}\n> Hi,\n>\n> {WRAPPED}\n\nYes.\n\n"
        f"> {SEAT}\n\nNo.\n\n> Thanks,\n> Noor\n\nRegards\nIvo",
        f"> {ASKED}\nYes.\n>> Anything else?\n> {SEAT}\nNo.\n\nIvo",
        f"<div><blockquote><p>{WROTE}</p><p>{ASKED}</p></blockquote>Yes.<blockquote>"
        f"<blockquote>Anything else?</blockquote>{SEAT}</blockquote>No.</div>",
        "My replies are below in red.\n\nBest,\nIvo\n\nFrom: Noor\nSent: Monday\nTo: Support\n\n"
        f"Hi,\n\n{' '.join(ASKED.split())} [Ivo] Yes.\n{SEAT}\nNo.\n\nThanks,\nNoor\n\nScanned.",
    ],
)
def test_an_inline_reply_keeps_each_answer_under_its_question(mail):
    description = f"Hi,\n\n{ASKED}\n{SEAT}\n\nThanks,\nNoor"
    result = precedent(agent(clean_body(mail)), description=description, names=("Ivo Marek",))
    assert result.resolution == (
        f"> **Q:** {' '.join(ASKED.split())}\n\nYes.\n\n> **Q:** Does [email] use a seat?\n\nNo."
    )


@pytest.mark.parametrize("audience", Audience)
def test_an_inline_answer_is_found_by_its_own_question_which_only_staff_see(audience):
    result = precedent(
        agent("> Can guests comment?\n\nYes.\n\n> Do they pay?\n\nNo."),
        description="We use Studio. Can guests comment? Do they pay? Can they upload?",
    )
    ticket = Document(
        id="1", title="Guests", text=result.resolution, problem=result.problem, audience=audience
    )
    passages = ticket_passages(ticket, lambda title, text: chunk(title, text, len, 200))
    assert [passage.match for passage in passages] == [
        "Can guests comment?\nYes. We use Studio. Guests",
        "Do they pay?\nNo. We use Studio. Guests",
    ]
    shown = "No." if audience is Audience.PUBLIC else "> **Q:** Do they pay?\n\nNo."
    assert passages[1].text == shown


def test_a_postscript_outlives_the_signature():
    postscript = "PS: restart the app too."
    assert precedent(agent(f"{FIX}\n\nBest,\nIvo\n\n{postscript}")).resolution == (
        f"{FIX}\n\n{postscript}"
    )


def test_a_corrected_command_stays_whole():
    command = "qf export --from 2025-01-01 --to 2025-03-31 --format csv --out q1.csv"
    resolution = f"Run `{command} --no-attachments`."
    assert precedent(agent(resolution), description=f"{command} fails").resolution == resolution


def test_steps_that_the_customer_repeats_afterwards_stay():
    assert precedent(agent(FIX), customer(f"{FIX} That worked.")).resolution == FIX


def test_names_from_fields_greetings_and_signatures_are_redacted_everywhere():
    result = precedent(
        agent("Hi Noor,\n\nIvo here. I gave Petra access; see billing@example.com.\n\nBest,\nIvo"),
        description="Noor (noor@example.org) cannot add Petra to Quillfeather.",
        names=("Petra Lind",),
    )
    assert result.problem == "[name] ([email]) cannot add [name] to Quillfeather."
    assert result.resolution == "[name] here. I gave [name] access; see billing@example.com."


def test_a_name_in_the_requesters_address_is_redacted():
    replies = (agent("Noor, the data is back."),)
    ticket = Ticket(
        "1", "Data for Noor", "The Data tab is empty.", replies, (), "noor.data@a.example"
    )
    result = precedent_of(ticket, Redactor())
    assert (result.title, result.resolution) == ("Data for [name]", "[name], the data is back.")


def test_greeting_the_product_does_not_make_it_a_name():
    result = precedent(agent(FIX), description="Hi Quillfeather,\n\nQuillfeather is slow.")
    assert result.problem == "Quillfeather is slow."


def test_a_short_message_is_not_taken_for_the_person_greeted():
    assert precedent(agent("Hi, Fixed.")).resolution == "Fixed."


def test_a_forwarded_mail_is_the_problem():
    forwarded = "--- Forwarded message ---\nFrom: Noor <noor@example.org>\nSubject: Help\n"
    result = precedent(agent(FIX), description=f"See below.\n{forwarded}{PROBLEM}")
    assert result.problem == f"See below.\n{PROBLEM}"


def test_subject_and_description_stand_in_for_each_other():
    assert precedent(agent(FIX), description="").problem == "Export stops"
    assert precedent(agent(FIX), subject="Re:").title.startswith("The export stops halfway")
    assert precedent(agent(FIX), subject="", description="") is None


def test_every_sample_ticket_becomes_a_precedent_without_personal_addresses():
    lines = (files("deskhand") / "sample/tickets.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for record in map(json.loads, lines):
        result = precedent(agent(record["resolution"]), description=record["description"])
        assert "@" not in result.problem
        assert not result.resolution.startswith(("Hi ", "Hello"))
