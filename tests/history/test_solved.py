from datetime import UTC, datetime, timedelta

import pytest

from bot.chat import Message, Person
from bot.history.solved import NO_QUESTION, STILL_BROKEN, UNANSWERED, Unsolved, solution_in
from bot.history.threads import PastMessage, PastThread

ASKED = "asker: The printer shows error 41 whenever I print a label. What can I do?"
FIX = "Switch the paper size to 4x6 in the print dialog."
OTHER = "Reinstall the driver from our downloads page."


def thread(*lines, tagged=False):
    """Each line is `who: text`, and starts with ✅ if it is ticked."""
    start, said, bot_posts = datetime(2026, 1, 1, tzinfo=UTC), [], []
    for number, line in enumerate(lines):
        who, _, text = line.removeprefix("✅").partition(": ")
        at = start + timedelta(minutes=number)
        if who == "bot":
            bot_posts.append(at)
            continue
        message = Message("slack", "C1", str(number), None, Person(who), text, at)
        said.append(PastMessage(message, who == "agent", line.startswith("✅")))
    return PastThread(tuple(said), tagged, tuple(bot_posts))


@pytest.mark.parametrize(
    "replies",
    [
        [f"agent: {FIX}"],
        ["agent: Let me have a look.", f"agent: {FIX}", "asker: thanks!", "agent: Any time."],
        ["agent: Which model do you have?", "asker: the small one", f"agent: {FIX}"],
        [f"member: {FIX}", "asker: That worked, thank you"],
        [f"member: {FIX}", "other: same here", "asker: yep, it prints fine now"],
        [f"member: {OTHER}", f"✅other: {FIX}"],
        [f"agent: {OTHER}", "asker: Sadly I still get the error.", f"agent: {FIX}"],
        [f"agent: {OTHER}", "asker: no luck", f"member: {FIX}", "asker: that fixed it!"],
        [f"agent: {FIX}", "asker: didn't help", "asker: oh wait, it works now"],
        ["bot: Quoted from the help center", "asker: that didn't help", f"agent: {FIX}"],
        [f"agent: {OTHER}", "agent: Sorry, ignore that, I was wrong.", f"agent: {FIX}"],
        [f"agent: {FIX}", "bot: The thread is resolved", "asker: works now"],
    ],
)
def test_the_reply_that_solved_it_is_kept(replies):
    assert solution_in(thread(ASKED, *replies)).text == FIX


@pytest.mark.parametrize(
    ("replies", "reason"),
    [
        ([], UNANSWERED),
        (["agent: We're looking into it and will update you."], UNANSWERED),
        (["agent: Could you send a photo of the label? Open the lid and hold it up."], UNANSWERED),
        (["agent: Please join https://meet.google.com/aaa-bbbb-ccc"], UNANSWERED),
        ([f"member: {FIX}"], UNANSWERED),
        ([f"member: {FIX}", "asker: thanks, I'll try that tonight"], UNANSWERED),
        (["member: Same problem here, any news?"], UNANSWERED),
        ([f"bot: {FIX}", "asker: That worked, thanks"], UNANSWERED),
        ([f"member: {OTHER}", f"bot: {FIX}", "asker: That worked, thanks"], UNANSWERED),
        ([f"agent: {FIX}", "asker: here is the log", "agent: I'll ask the engineers"], UNANSWERED),
        ([f"agent: {FIX}", "asker: still broken"], STILL_BROKEN),
        ([f"agent: {FIX}", "asker: ❌"], STILL_BROKEN),
        ([f"agent: {FIX}", "asker: I wish that worked"], STILL_BROKEN),
        ([f"agent: {FIX}", "asker: Thanks, but I keep getting the same error."], STILL_BROKEN),
        ([f"✅agent: {FIX}", "asker: works!", "asker: nope, it's broken again"], STILL_BROKEN),
        ([f"agent: {FIX}", "asker: that did not work", "agent: Let me check."], STILL_BROKEN),
    ],
)
def test_a_thread_without_a_solution_is_no_precedent(replies, reason):
    assert solution_in(thread(ASKED, *replies)) == Unsolved(reason)


def test_a_tag_or_a_tick_on_the_question_vouches_for_a_member_but_not_for_a_failure():
    assert solution_in(thread(ASKED, f"member: {FIX}", tagged=True)).text == FIX
    assert solution_in(thread(f"✅{ASKED}", f"member: {FIX}")).text == FIX
    failed = thread(ASKED, f"member: {FIX}", "asker: it's still not working", tagged=True)
    assert solution_in(failed) == Unsolved(STILL_BROKEN)


def test_the_asker_may_solve_it_alone_and_their_details_belong_to_the_problem():
    found = "Figured it out, turns out the cable was loose."
    solved = solution_in(thread(ASKED, "asker: it only happens on Windows", f"asker: {found}"))
    assert solved.text == found
    assert solved.asked[1].text == "it only happens on Windows"


@pytest.mark.parametrize(
    "opening",
    ["agent: How do I reset the printer?", "asker: Happy Friday everyone! Have a great weekend."],
)
def test_it_has_to_open_with_a_customers_question(opening):
    said = thread(opening, f"helper: {FIX}")
    reply = PastMessage(said.messages[1].message, by_staff=True)
    assert solution_in(PastThread((said.messages[0], reply))) == Unsolved(NO_QUESTION)


def test_steps_in_several_messages_stay_together():
    steps = ["Open the quote, click More fields", "then tick PO number", "and keep it as default"]
    said = ["hi!", *steps, "Let me know if that helps."]
    assert solution_in(thread(ASKED, *(f"agent: {each}" for each in said))).text == "\n\n".join(
        steps
    )


def test_the_question_may_follow_a_greeting():
    solved = solution_in(thread("asker: hi team 👋", ASKED, f"agent: {FIX}", "asker: works now 🎉"))
    assert solved.text == FIX and "error 41" in solved.asked[1].text
