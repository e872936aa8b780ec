"""The history of `bench.year`, with all that customers and agents add to it. It is made up."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from sqlmodel import col, select

from bench.year import Rows, add_help_center, history, paragraphs_of, store
from bot.answers import Question
from bot.staff.actions import BadArguments, Desk
from bot.staff.audit import ActionRefused
from bot.staff.recall_watch import raise_recalls
from bot.staff.tables import ActionRow, DraftRow, HandoverRow, RecallRow, VerdictRow
from bot.store.tables import (
    AnswerRow,
    CitationRow,
    ConversationRow,
    DeliveryRow,
    MessageRow,
    VoteRow,
)
from deskhand.cli.demo import SAMPLE
from deskhand.evaluation.question_files import read_questions
from retrieval.tables import DocumentRow, PassageRow
from storage.values import now
from tests.faults.stage import Stage

OUTCOMES = {"answered": 70, "suggested": 13, "declined": 13, "chat": 3.8, "failed": 0.2}
CONFIDENCE = {"answered": (0.6, 1), "suggested": (0.3, 0.6), "declined": (0, 0.3)}
REPLIES = {
    "suggested": "I'm not sure, but these articles look close.",
    "declined": "I couldn't find that in the help center.",
    "chat": "Hello! How can I help?",
    "failed": "Sorry, something went wrong.",
}
# Shares of all questions.
FOLLOW_UPS, OUTSIDE_CHAT, STRAIGHT_TO_A_PERSON = 0.15, 0.04, 0.02
# Agents are behind with what is newer than this.
BACKLOG = timedelta(days=7)
SHARED_CHANNELS, CUSTOMERS, RELEASE_NOTES = 30, 20_000, 3000
AGENTS = ("Ana", "Ivo", "Marit", "Sana")
OPENINGS = ("", "", "", "Hi! ", "Hello team, ", "Quick one: ", "Sorry if this was asked before. ")
ENDINGS = (
    *[""] * 3,
    " Thanks!",
    " We are a team of {}.",
    " It is about invoice {}.",
    " I have looked through the settings and the help center, and asked a colleague who set this "
    "up for us, but neither of us could work it out. Our workspace is number {}, if that helps.",
)


def fill(stage: Stage, kept: Path, answers: int) -> None:
    app = stage.app
    add_help_center(stage, kept)
    store(stage, _Customers(stage, answers).retell(history(stage, range(answers))))
    app.syncer.add(app.sources.describe(SAMPLE / "tickets.jsonl", name="tickets"))
    _add_release_notes(stage)
    _work_as_agents(stage, answers)
    app.refresh_index()
    app.search.embed_ahead()


def _add_release_notes(stage: Stage) -> None:
    """A source of many short documents, and a few that cannot be read."""
    (folder := stage.folder / "release-notes").mkdir()
    for number in range(RELEASE_NOTES):
        text = f"# Release {number}\n\nBuild {number} opens the invoice list faster.\n"
        (folder / f"{number}.md").write_text(text)
    for number in range(3):
        (folder / f"scan-{number}.pdf").write_text("Not a PDF.")
    stage.app.syncer.add(stage.app.sources.describe(folder, name="release-notes"))


@dataclass(frozen=True)
class _Thread:
    row: dict
    """Its `ConversationRow`."""
    is_in_shadow: bool


class _Customers:
    def __init__(self, stage: Stage, answers: int) -> None:
        self._stage, self._answers, self._chance = stage, answers, random.Random(answers)
        asked = read_questions(SAMPLE / "questions.jsonl")
        self._questions = [row.text for row in asked if not row.history]
        self._trace = stage.app.engine.answer(Question(self._questions[0])).trace
        self._last: _Thread | None = None
        self._messages, self._handovers, self._end = 10**17, 0, now()

    def retell(self, answers: Iterator[Rows]) -> Iterator[Rows]:
        """In the order of time, as ids are in life."""
        for n, rows in enumerate(answers):
            at = self._end - timedelta(days=365 * (1 - n / self._answers), minutes=10)
            yield list(self._exchange(n, rows, at))

    def _exchange(self, n: int, rows: Rows, at: datetime) -> Iterator[tuple[type, dict]]:
        chance, usual = self._chance, dict(rows)
        if chance.random() < STRAIGHT_TO_A_PERSON:
            thread = self._thread(usual[ConversationRow] | {"id": n + 1}, at)
            text = f"Please close our account, number {n}, and refund this month."
            yield ConversationRow, thread.row
            yield self._message(usual, thread, text, at)
            yield from self._handover(usual, thread, text, None, at)
        answer = self._answer(usual[AnswerRow], at, self._answers - n)
        yield AnswerRow, answer
        if answer["outcome"] in ("answered", "suggested"):
            yield from (row for row in rows if row[0] is CitationRow)
        if chance.random() < OUTSIDE_CHAT:
            answer |= {"conversation_id": None, "origin": chance.choice(["api", "console"])}
            return
        if not (self._last and chance.random() < FOLLOW_UPS):
            self._last = self._thread(usual[ConversationRow], at)
            yield ConversationRow, self._last.row
        thread, where = self._last, self._last.row
        answer |= {"conversation_id": where["id"], "origin": where["platform"]}
        where["state"] = "answered" if answer["outcome"] == "answered" else "unsure"
        yield self._message(usual, thread, answer["question"], at, answer_id=answer["id"])
        post = usual[DeliveryRow]
        post |= {"platform": where["platform"], "created_at": at}
        post["place"] |= {"channel": where["channel"], "thread": where["thread"]}
        post["part"] |= {"text": answer["text"]}
        if thread.is_in_shadow:
            yield from self._draft(answer, post, at)
        if answer["shown"]:
            yield DeliveryRow, post
            yield from self._reactions(usual, thread, answer, at + timedelta(minutes=1))

    def _answer(self, usual: dict, at: datetime, from_the_end: int) -> dict:
        chance = self._chance
        [outcome] = chance.choices(list(OUTCOMES), list(OUTCOMES.values()))
        ending = chance.choice(ENDINGS).format(chance.randrange(2, 900))
        question = chance.choice(OPENINGS) + chance.choice(self._questions) + ending
        return usual | {
            "question": "hello" if outcome == "chat" else question,
            "outcome": outcome,
            "confidence": chance.uniform(*CONFIDENCE.get(outcome, (0, 0))),
            "text": REPLIES.get(outcome, usual["text"]),
            "trace": self._trace if from_the_end <= self._stage.app.settings.traces_kept else {},
            "created_at": at,
        }

    def _thread(self, usual: dict, at: datetime) -> _Thread:
        chance, slack, discord = self._chance, self._stage.slack, self._stage.discord
        customer, shared = chance.randrange(CUSTOMERS), f"C0EXT{chance.randrange(SHARED_CHANNELS)}"
        places = {
            (slack, slack.support): 35,
            (slack, shared): 20,
            (slack, slack.forum): 5,
            (slack, f"D{customer}"): 10,
            (discord, discord.support): 20,
            (discord, discord.forum): 10,
        }
        [(chat, channel)] = chance.choices(list(places), list(places.values()))
        direct, thread = channel.startswith("D"), self._message_id()
        link = None if direct else f"https://chat.example.com/{channel}/{thread}"
        where = {"platform": chat.name, "channel": channel, "thread": thread, "direct": direct}
        row = usual | where | {"asker": chat.person(customer), "link": link, "created_at": at}
        return _Thread(row, channel == slack.forum)

    def _message(
        self, usual: dict, thread: _Thread, text: str, at: datetime, agent: str = "", **more: str
    ) -> tuple[type, dict]:
        where = {name: thread.row[name] for name in ("platform", "channel")}
        author = f"U0{agent.upper()}" if agent else thread.row["asker"]
        content = usual[MessageRow]["content"] | where | {"id": self._message_id(), "text": text}
        content |= {"author": content["author"] | {"id": author, "name": agent}}
        content |= {"sent_at": at.isoformat(), "direct": thread.row["direct"]}
        row = usual[MessageRow] | where | {"conversation_id": thread.row["id"], "answer_id": None}
        row |= {"message_id": content["id"], "content": content, "received_at": at}
        return MessageRow, row | {"author": author, "from_staff": bool(agent)} | more

    def _message_id(self) -> str:
        self._messages += 1
        return str(self._messages)

    def _reactions(
        self, usual: dict, thread: _Thread, answer: dict, at: datetime
    ) -> Iterator[tuple[type, dict]]:
        chance, is_answered = self._chance, answer["outcome"] == "answered"
        if answer["outcome"] == "chat":
            return
        shares = (25, 7, 8, 60) if is_answered else (2, 8, 0, 90)
        [reaction] = chance.choices(("up", "down", "thanks", None), shares)
        if reaction in ("up", "down"):
            vote = {"answer_id": answer["id"], "up": reaction == "up", "by_reaction": False}
            yield VoteRow, vote | {"person": thread.row["asker"], "voted_at": at}
        if reaction == "thanks":
            answer["helped"], thread.row["state"] = True, "closed"
            yield self._message(usual, thread, "That worked, thank you!", at)
        elif reaction != "up" and chance.random() < (0.3 if reaction or not is_answered else 0.01):
            yield self._message(usual, thread, "Could someone from the team have a look?", at)
            yield from self._handover(usual, thread, answer["question"], answer, at)
        elif reaction == "down" and self._is_dealt_with(at, 0.5):
            summary = f"Reviewed answer {answer['id']} and left it as it is."
            yield self._action("review", summary, at, answer["id"])

    def _handover(
        self, usual: dict, thread: _Thread, question: str, tried: dict | None, at: datetime
    ) -> Iterator[tuple[type, dict]]:
        self._handovers, self._last = self._handovers + 1, None
        state = "resolved" if self._is_dealt_with(at) else self._chance.choice(["open", "claimed"])
        agent = None if state == "open" else self._chance.choice(AGENTS)
        reason = "declined" if tried and tried["outcome"] == "declined" else "asked"
        row = {"conversation_id": thread.row["id"], "answer_id": tried and tried["id"]}
        row |= {"reason": reason if tried else "account", "question": question, "similar": []}
        row |= {"state": state, "agent": agent, "told": "handover_coming", "created_at": at}
        later = at + timedelta(minutes=5)
        resolved_at = later if state == "resolved" else None
        yield HandoverRow, row | {"due_at": None, "resolved_at": resolved_at}
        thread.row["silenced"] = bool(agent)
        if agent:
            thread.row["state"] = "closed" if resolved_at else "with_agent"
            yield self._message(usual, thread, "I have sorted that out for you.", later, agent)
            before = {"conversation": thread.row["id"], "handover": self._handovers}
            before |= {"silenced": False, "state": "open", "agent": None}
            summary = f"{state.capitalize()} handover {self._handovers}."
            yield self._action("handover", summary, later, **before)

    def _draft(self, answer: dict, post: dict, at: datetime) -> Iterator[tuple[type, dict]]:
        state = "waiting"
        if self._is_dealt_with(at):
            state = "sent" if answer["outcome"] == "answered" else "discarded"
            summary = f"{state.capitalize()} draft {answer['id']}."
            yield self._action("draft", summary, at, draft=answer["id"])
        answer["shown"] = state == "sent"
        held = {"platform": post["platform"], "place": post["place"], "post": post["part"]}
        yield DraftRow, held | {"answer_id": answer["id"], "state": state}

    def _is_dealt_with(self, at: datetime, share: float = 0.98) -> bool:
        return self._chance.random() < (share if self._end - at > BACKLOG else share / 2)

    def _action(
        self, kind: str, summary: str, at: datetime, answer_id: str | None = None, **details: object
    ) -> tuple[type, dict]:
        row = {"kind": kind, "actor": self._chance.choice(AGENTS), "summary": summary, "at": at}
        return ActionRow, row | {"answer_id": answer_id, "details": details}


def _work_as_agents(stage: Stage, answers: int) -> None:
    """What changes the library goes through the desk, as it does in life."""
    app, chance = stage.app, random.Random(answers)
    desk = Desk(app.database, app.library, app.settings, app.phrases)

    def do(action: str, **arguments: object) -> None:
        try:
            desk.perform(action, chance.choice(AGENTS), **arguments)
        except BadArguments:
            raise
        except ActionRefused:  # such as a follow-up, which cannot be taught
            pass

    def some(outcome: str, one_in: int) -> list[tuple[str, str]]:
        asked = select(AnswerRow.id, AnswerRow.question).filter_by(outcome=outcome)
        return chance.sample(app.database.all(asked), answers // one_in)

    articles = stage.rows(DocumentRow, DocumentRow.source == "help")
    for article in chance.sample(articles, len(articles) // 2):
        do("article", id=article.id, version=article.version, verdict="correct")
    with app.database.writing() as session:
        for verdict in session.exec(select(VerdictRow)):
            verdict.at -= timedelta(days=chance.uniform(0, 365))
    for answer_id, _ in some("answered", 200):
        do("mark", id=answer_id, number=3, verdict=chance.choice(["correct", "irrelevant"]))
    passages = app.database.all(select(PassageRow.id).where(col(PassageRow.position) < 4))
    for answer_id, _ in some("suggested", 200):
        do("teach", id=answer_id, passage=chance.choice(passages))
    for answer_id, question in some("declined", 300):
        text = paragraphs_of(chance.choice(articles))[0]
        do("approve", id=answer_id, question=question[:300], answer=text, closes=answer_id)

    for article in articles:
        number = article.external_id.removesuffix(".md")
        if number.endswith("99"):
            do("article", id=article.id, version=article.version, verdict="outdated")
        elif number.endswith("5"):
            file = stage.articles / article.external_id
            file.write_text(file.read_text().replace("14 days", "10 days"))
    app.syncer.run("help")
    raise_recalls(app.database, app.settings)
    for recall in stage.rows(RecallRow)[::3]:
        do("dismiss", id=recall.id)
