"""Gives each burst of waiting messages its one reply."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from sqlmodel import Session

from bot.answering.engine import Engine
from bot.answers import Answer, Outcome, Question, Turn, pick_id
from bot.chat import Chat, ChatRefused, ChatUnavailable, Post
from bot.conversation.bursts import MAX_TURNS, Burst, first_burst, waiting_burst
from bot.conversation.escalation import Need, accepts_an_offer
from bot.conversation.inbox import Intake
from bot.conversation.indicators import Indicators
from bot.conversation.limits import in_fair_order, is_news_to
from bot.conversation.policy import ReplyPolicy, Speak
from bot.conversation.replies import post_for
from bot.phrases import Phrases
from bot.settings import BotSettings
from bot.staff.drafts import hold_back
from bot.staff.handover.handovers import request_person
from bot.staff.pause import is_paused
from bot.store.answers import record_answer
from bot.store.conversations import channel_lock, is_silenced, made_safe, waiting_messages, words_of
from bot.store.deliveries import enqueue
from bot.store.tables import ConversationRow
from bot.worker import Worker
from retrieval.documents import Audience, Scope
from retrieval.indexes.protocol import IndexUnavailable
from storage.database import Database, DatabaseUnavailable
from storage.leases import Lease, Leases
from storage.values import now

log = logging.getLogger(__name__)

# A longer request for a person says something about the problem too.
BARE_REQUEST_WORDS = 9
# After this, a message that comes in mid-answer no longer makes the bot start again.
LONGEST_RETHINK = timedelta(seconds=20)


@dataclass(frozen=True)
class Response:
    """An answer, a call for a person, word of a limit, or none of them."""

    answer: Answer | None = None
    need: Need | None = None
    limit: str | None = None
    speak: Speak = Speak.NEVER
    for_an_agent: bool = False
    """An agent called the bot into a thread where it is otherwise silent."""


@dataclass
class Responder:
    database: Database
    leases: Leases
    engine: Engine
    chats: Mapping[str, Chat]
    policy: ReplyPolicy
    indicators: Indicators
    phrases: Phrases
    settings: BotSettings
    on_answer: Callable[[Answer], None]
    intake: Intake

    def __post_init__(self) -> None:
        self.worker = Worker("conversation", self.leases, self._due, self._respond, workers=2)

    async def _respond(self, conversation_id: str, lease: Lease) -> None:
        burst = await asyncio.to_thread(self._waiting_burst, int(conversation_id))
        if burst is None:
            return
        response = await self._response_to(self.chats[burst.conversation.platform], burst)
        if await asyncio.to_thread(self._commit, burst, response, lease):
            self.indicators.clear(burst.row_ids)
            if response.answer:
                self.on_answer(response.answer)

    async def _response_to(self, chat: Chat, burst: Burst) -> Response:
        callers = [m.author for m in burst.messages if m.to_bot and not m.direct]
        for_an_agent = burst.silenced and bool(callers) and await chat.is_staff(callers[-1])
        if burst.paused or (burst.silenced and not for_an_agent):
            return Response()
        speak = await self.policy.for_burst(chat, burst.messages, burst.has_replied)
        if speak is Speak.NEVER:
            return Response()
        if not for_an_agent and (need := self._need_in(burst)):
            return Response(need=need)
        if burst.awaits_a_person and not callers:
            speak = Speak.IF_CONFIDENT  # they are probably adding details for the agent
        if burst.turned_away:
            heard = speak is Speak.ALWAYS and not self.policy.is_shadowed(burst.messages[-1])
            return Response(limit=burst.turned_away if heard else None)
        return Response(await self._answer(chat, burst), speak=speak, for_an_agent=for_an_agent)

    def _need_in(self, burst: Burst) -> Need | None:
        if burst.messages[0].pick:
            return None  # the words are an article's title
        declined = burst.last_try is not None and burst.last_try.outcome == Outcome.DECLINED
        offered = declined and not self.policy.among_staff(burst.messages[-1])
        if offered and self.settings.reaches_staff and accepts_an_offer(burst.text):
            return Need.ASKED
        return self.policy.need_in(burst.messages)

    async def _answer(self, chat: Chat, burst: Burst) -> Answer:
        turns = [*(burst.history or await _thread_before(chat, burst))]
        text = burst.text
        if not text and turns and not burst.has_replied and not burst.conversation.direct:
            text = turns.pop().text  # a bare mention under a question asks that question
        question = Question(text, tuple(turns), self._scope(burst.conversation))
        if not text:
            attached = any(message.has_attachments for message in burst.messages)
            phrase = "attachment_only" if attached else "empty_mention"
            return Answer(question, Outcome.CHAT, self.phrases(phrase))
        work = partial(self.engine.answer, question)
        if burst.pick:
            work = partial(self.engine.quote, *burst.pick, question.scope)
        try:
            return await asyncio.to_thread(work)
        except DatabaseUnavailable:
            raise  # the question stays in the queue
        except IndexUnavailable as error:
            log.error("Search is unavailable: %s", error)
            phrase, cause = "search_unavailable", str(error)
        except Exception as error:
            log.exception("Answering in conversation %d failed.", burst.conversation.id)
            phrase, cause = "apology", type(error).__name__
        failed = Answer(question, Outcome.FAILED, self.phrases(phrase), trace={"error": cause})
        if burst.pick:
            offer, _ = burst.pick
            return replace(failed, question=offer.question, id=pick_id(offer))
        return failed

    def _scope(self, conversation: ConversationRow) -> Scope:
        among_staff = conversation.channel == self.settings.staff_channel(conversation.platform)
        channel = self.settings.channel(conversation.platform, conversation.channel)
        return Scope(Audience.STAFF if among_staff else Audience.PUBLIC, channel.sources)

    def _due(self) -> list[str]:
        if self.intake.is_behind:
            return []
        with self.database.reading() as session:
            return [str(row_id) for row_id in in_fair_order(session, list(self.chats))]

    def _waiting_burst(self, conversation_id: int) -> Burst | None:
        with self.database.reading() as session:
            return waiting_burst(session, conversation_id)

    def _commit(self, burst: Burst, response: Response, lease: Lease) -> bool:
        """Record the answer and queue its reply together. False if the burst has changed."""
        lock = channel_lock(burst.conversation.platform, burst.conversation.channel)
        with self.database.writing(lock) as session:
            lease.confirm(session)
            conversation = session.get_one(ConversationRow, burst.conversation.id)
            waiting = waiting_messages(session, conversation.id)
            rows, later = waiting[: len(burst.row_ids)], waiting[len(burst.row_ids) :]
            if [row.id for row in rows] != burst.row_ids:
                return False
            has_grown = len(first_burst(waiting)) > len(rows)
            if has_grown and now() - rows[0].received_at < LONGEST_RETHINK:
                return False
            # Read again, because an agent may have stepped in while the answer was prepared.
            silenced = is_silenced(session, conversation) and not response.for_an_agent
            muted, replied = silenced or is_paused(session), False
            if response.answer:
                speak = Speak.NEVER if muted else response.speak
                replied = self._deliver(session, burst, response.answer, speak)
            elif response.need and not muted:
                _call_a_person(session, burst, response.need)
            elif response.limit and not muted:
                replied = is_news_to(self.database, session, burst.messages[-1])
                if replied:
                    notice = Post(self.phrases(response.limit))
                    enqueue(session, conversation.platform, burst.place, notice)
            if burst.place.reply_token and not replied:  # a command must not hang unanswered
                post = Post(self.phrases(self._stand_in(burst, response, muted)))
                enqueue(session, conversation.platform, burst.place, post)
            for row in rows:
                row.waiting = False
                row.answer_id = response.answer.id if response.answer else None
            conversation.due_at = now() if later else None
        return True

    def _deliver(self, session: Session, burst: Burst, answer: Answer, speak: Speak) -> bool:
        """Whether the asker gets a reply now."""
        conversation, settings = burst.conversation, self.settings
        confident = speak is Speak.IF_CONFIDENT and answer.outcome is Outcome.ANSWERED
        welcome = (speak is Speak.ALWAYS or confident) and bool(answer.text)
        shadowed = self.policy.is_shadowed(burst.messages[-1])
        shown = welcome and not shadowed
        record_answer(session, answer, conversation.platform, conversation.id, shown)
        post = post_for(answer, self.phrases, settings.reaches_staff, conversation.direct)
        if shown:
            enqueue(session, conversation.platform, burst.place, post, answer.id)
        elif welcome and answer.citations:
            hold_back(session, settings, conversation, burst.place, answer, post)
        return shown

    def _stand_in(self, burst: Burst, response: Response, muted: bool) -> str:
        if muted or self.policy.is_shadowed(burst.messages[-1]):
            return "paused"
        if response.limit:
            return response.limit
        if response.need:
            return "handover_already" if burst.awaits_a_person else "handover_asking"
        return "handover_already" if burst.awaits_a_person else "empty_mention"


def _call_a_person(session: Session, burst: Burst, need: Need) -> None:
    question, tried = burst.text, None if need is Need.TOPIC else burst.last_try
    if tried:
        is_bare = len(question.split()) <= BARE_REQUEST_WORDS
        question = tried.question if is_bare else f"{tried.question}\n{question}"
    request_person(session, burst.conversation, question, tried, for_topic=need is Need.TOPIC)


async def _thread_before(chat: Chat, burst: Burst) -> tuple[Turn, ...]:
    """What people said in a thread before the bot was called into it."""
    first = burst.messages[0]
    if first.thread is None:
        return ()
    try:
        earlier = await chat.history(burst.place, MAX_TURNS + len(burst.messages))
    except (ChatRefused, ChatUnavailable) as error:
        log.warning("Answering without the thread's earlier messages: %s", error)
        return ()
    own = {message.id for message in burst.messages}
    before = [m for m in earlier if m.id not in own and m.sent_at <= first.sent_at]
    texts = await asyncio.to_thread(lambda: [words_of(made_safe(m)) for m in before])
    return tuple(Turn("user", text) for text in texts if text)
