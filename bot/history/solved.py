"""Finds the problem in a thread, and the reply that solved it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bot.chat import Message
from bot.history.remarks import Remark, remarks_in, shows_how
from bot.history.threads import PastMessage, PastThread

SURELY, LIKELY, POSSIBLE = 0.65, 0.5, 0.2
# A false "still broken" only loses a precedent. A missed one publishes advice that did not work.
MAY_HAVE_FAILED = 0.35
ADVICE_SHARE = 0.4
_ADVICE = ("answer", "acted")

NO_QUESTION = "it opens with no customer's question"
STILL_BROKEN = "it ends with the problem still there"
UNANSWERED = "no reply in it is known to have solved it"


@dataclass(frozen=True)
class Solved:
    asked: tuple[Message, ...]
    """The opening message, and what the asker added before the reply."""
    replies: tuple[Message, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(reply.text for reply in self.replies)


@dataclass(frozen=True)
class Unsolved:
    reason: str


@dataclass
class _Attempt:
    """One person's advice, which in chat often takes several messages."""

    said: list[PastMessage]
    worked: bool = False
    thanked: bool = False

    @property
    def by_staff(self) -> bool:
        return self.said[0].by_staff


@dataclass
class _Course:
    """How a thread stands after the messages so far."""

    standing: list[_Attempt] = field(default_factory=list)
    """Those since the asker last said that it is still broken."""
    rejected: _Attempt | None = None
    is_broken: bool = False
    is_pending: bool = False
    """Staff's last word is a question back, or a promise to look."""
    unclear: _Attempt | None = None
    """The last turn, if it did not read as advice. The asker's "that worked" shows that it was."""

    def hear_helper(self, turn: Sequence[PastMessage]) -> None:
        kept: list[tuple[PastMessage, list[Remark]]] = []
        for said in turn:
            remarks = remarks_in(said.message.text, "helper")
            if _most(remarks, "retracts") >= SURELY:
                author = said.message.author
                self.standing = [a for a in self.standing if a.said[0].message.author != author]
                kept = []
            kept.append((said, remarks))
        # A step such as "then save it" reads as advice only beside the others.
        steps = [said for said, remarks in kept if _may_be_a_step(said.message.text, remarks)]
        self.unclear = None
        if steps and any(_advises(said.message.text, remarks) for said, remarks in kept):
            self.standing.append(_Attempt(steps))
            self.is_pending = False
        else:
            waits = any(_most(remarks, "asks", "holding") >= LIKELY for _, remarks in kept)
            self.is_pending |= waits and turn[0].by_staff
            self.unclear = _Attempt(steps) if steps else None

    def hear_asker(self, said: PastMessage, after_a_bot: bool) -> None:
        remarks = remarks_in(said.message.text, "asker")
        verdict = next(filter(None, map(_verdict, reversed(remarks))), None)
        tells_how = _most(remarks, "fixed") >= POSSIBLE and not (self.standing or self.unclear)
        if verdict == "failed":
            self.rejected = self.standing[-1] if self.standing else self.rejected
            self.standing, self.unclear, self.is_broken = [], None, True
        elif after_a_bot:
            return
        elif verdict == "fixed" or (verdict and tells_how):
            self.standing.append(_Attempt([said], worked=True))
        elif verdict:
            meant = self.unclear or self.rejected
            self.standing = self.standing or ([meant] if meant else [])
            for attempt in self.standing[-1:]:
                attempt.worked = True
        elif self.standing and remarks and _are_thanks(remarks):
            self.standing[-1].thanked = True


def solution_in(thread: PastThread) -> Solved | Unsolved:
    first, asker = thread.messages[0], thread.opening.author.id
    is_marked = thread.tagged_solved or first.ticked
    course, last_reply = _Course(), first
    for author, turn in groupby(thread.messages[1:], lambda said: said.message.author.id):
        messages = list(turn)
        if author != asker:
            course.hear_helper(messages)
            last_reply = messages[-1]
            continue
        for said in messages:
            # Once staff have taken over, a bot only posts notices.
            since, until = last_reply.message.sent_at, said.message.sent_at
            after_a_bot = any(since < at < until for at in thread.bot_posts)
            course.hear_asker(said, after_a_bot and not last_reply.by_staff)
    chosen = _chosen(course, is_marked)
    if not chosen:
        return Unsolved(STILL_BROKEN if course.is_broken else UNANSWERED)
    replies = tuple(said.message for attempt in chosen for said in attempt.said)
    earlier = (said.message for said in thread.messages[1:])
    own = (m for m in earlier if m.author.id == asker and m.sent_at < replies[0].sent_at)
    details = [m for m in own if _most(remarks_in(m.text, "asker"), "detail") >= POSSIBLE]
    asked = (thread.opening, *details)
    is_vouched_for = is_marked or any(attempt.worked for attempt in chosen)
    is_a_question = (is_vouched_for or not first.by_staff) and any(map(_asks, asked))
    return (
        Solved(asked, replies) if is_a_question or thread.tagged_solved else Unsolved(NO_QUESTION)
    )


def is_personal(reply: str) -> bool:
    """It tells what was done to one customer's account, which would be untrue of the next."""
    return any(each.kind == "acted" for each in remarks_in(reply, "helper"))


def _chosen(course: _Course, is_marked: bool) -> Sequence[_Attempt]:
    """The ticked reply, else the confirmed one, else what staff said until they were thanked."""
    standing = course.standing
    ticked = [each for each in standing if any(said.ticked for said in each.said)]
    if vouched := ticked or [each for each in standing if each.worked]:
        return vouched[:1]
    by_staff = [each for each in standing if each.by_staff]
    if thanked := [at for at, each in enumerate(by_staff) if each.thanked]:
        return _first_and_last(by_staff[: thanked[0] + 1])
    if is_marked:
        return _first_and_last(by_staff) or standing[-1:]
    return [] if course.is_pending else _first_and_last(by_staff)


def _first_and_last(attempts: Sequence[_Attempt]) -> Sequence[_Attempt]:
    """The first answers the opening message, and the last is what they came to."""
    return [*attempts[:1], *attempts[1:][-1:]]


def _advises(text: str, said: Sequence[Remark]) -> bool:
    remarks = [each for each in said if each.kind not in ("chatter", "retracts")]
    if not remarks:
        return shows_how(text)
    if remarks[0].kind == "asks":  # the steps that follow tell how to get what it asks for
        return False
    advice = sum(len(each.sentence) * _most([each], *_ADVICE) for each in remarks)
    has_an_answer = any(each.kind in _ADVICE for each in remarks)
    return has_an_answer and advice >= ADVICE_SHARE * sum(len(each.sentence) for each in remarks)


def _may_be_a_step(text: str, remarks: Sequence[Remark]) -> bool:
    if remarks and remarks[0].chances["asks"] >= SURELY:
        return False
    return _most(remarks, *_ADVICE) >= POSSIBLE if remarks else bool(text)


def _verdict(remark: Remark) -> str | None:
    chances = remark.chances
    if chances["failed"] >= MAY_HAVE_FAILED and remark.kind == "failed":
        return "failed"
    if remark.sentence.endswith("?") or chances["worked"] + chances["fixed"] < SURELY:
        return None
    return "fixed" if remark.kind == "fixed" else "worked"


def _are_thanks(remarks: Sequence[Remark]) -> bool:
    return _most(remarks, "thanks") >= LIKELY and all(each.kind != "later" for each in remarks)


def _asks(opening: Message) -> bool:
    remarks = remarks_in(f"{opening.title}\n{opening.text}", "opener")
    return not remarks or _most(remarks, "problem") >= SURELY


def _most(remarks: Sequence[Remark], *kinds: str) -> float:
    return max((sum(each.chances[kind] for kind in kinds) for each in remarks), default=0)
