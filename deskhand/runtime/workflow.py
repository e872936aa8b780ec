"""Builds the support workflow: the agents' desk, and the chats that feed it."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from adapters.helpdesk.connecting import connect
from adapters.web.monitoring import Metrics
from bot.answers import Answer, offer_id
from bot.chat import Chat, Message
from bot.conversation.attachments.reader import AttachmentReader
from bot.conversation.catch_up import CatchUp
from bot.conversation.clicks import Clicks
from bot.conversation.commands import Commands
from bot.conversation.edits import store_edit
from bot.conversation.events import EventRouter
from bot.conversation.inbox import Inbox, Intake
from bot.conversation.indicators import Indicators
from bot.conversation.moves import Moves
from bot.conversation.outbox import Outbox
from bot.conversation.policy import ReplyPolicy
from bot.conversation.recording import Recorder
from bot.conversation.responder import Responder
from bot.conversation.spikes import Spikes
from bot.helpdesk.opener import TicketOpener
from bot.insights.clusters import Clusterer
from bot.insights.gaps import prepare_gaps
from bot.insights.report import report_so_far, weekly_report
from bot.privacy.deletions import forget_deleted
from bot.privacy.expiry import expire
from bot.rehearsal.marks import MARK
from bot.setup.names import ChannelNames
from bot.staff.actions import ACTIONS, Action, Desk
from bot.staff.buttons import StaffViews
from bot.staff.handover.dispatcher import Dispatcher
from bot.staff.handover.precedents import similar_tickets
from bot.staff.handover.relay import AgentReplies
from bot.staff.handover.webhooks import Webhooks
from bot.staff.incidents.notices import remind
from bot.staff.jobs import StaffJobs
from bot.staff.proposals import Proposals
from bot.staff.recall_watch import forget_revisions
from bot.staff.review import Review
from bot.store.answers import drop_old_traces
from bot.store.tables import AnswerRow
from bot.worker import Worker
from deskhand.application import Application
from deskhand.runtime.periodic import Periodic
from retrieval.documents import thread_id
from retrieval.redaction import Redactor
from storage.polling import paced
from sync.pipeline.cache import forget_note

# Chats allow three seconds to acknowledge a form.
INDEX_WAIT_SECONDS = 2


class Workflow:
    """`desk` needs no chat: what it posts waits in the database for a process that has one."""

    def __init__(
        self,
        app: Application,
        chats: Mapping[str, Chat] | None = None,
        actions: Sequence[Action] = ACTIONS,
    ) -> None:
        self._app = app
        self.chats: dict[str, Chat] = {}
        """Every part holds this one mapping, so a chat can join while they run."""
        self.catch_ups: dict[str, CatchUp] = {}
        for chat in (chats or {}).values():
            self.add_chat(chat)
        self.channel_names = ChannelNames(app.stored_settings)
        database, settings, phrases = app.database, app.settings, app.phrases
        self.desk = Desk(database, app.library, settings, phrases, (*actions, MARK), self._indexing)
        self.review = Review(database, settings)
        self.proposals = Proposals(database, Redactor(settings.company_contacts), settings.language)
        self.clusterer = Clusterer(app.embedder)
        self._policy = ReplyPolicy(settings, app.classifier)
        self.inbox = Inbox(database, settings, self._policy.needs_a_person)
        self._intake = Intake(self.inbox, app.priority.urgent)
        self.indicators = Indicators(database, self.chats, self._policy)

    def add_chat(self, chat: Chat) -> None:
        self.catch_ups[chat.platform] = CatchUp(self._app.database, self._app.settings, chat)
        self.chats[chat.platform] = chat

    def events(self, console_link: Callable[[str], str]) -> EventRouter:
        """`console_link` makes a sign-in link for the staff member that it is given."""
        database, settings, phrases = self._app.database, self._app.settings, self._app.phrases
        report = partial(report_so_far, database)
        views = StaffViews(database, self.proposals, settings, phrases, console_link, report)
        return EventRouter(
            self.chats,
            self._intake,
            self.indicators,
            AgentReplies(database, settings, phrases),
            Commands(database, self.desk, settings, report),
            Clicks(database, settings, phrases, self.desk, views),
            partial(forget_deleted, database),
            self._store_edit,
            self.catch_ups,
            self.channel_names,
        )

    def workers(self, metrics: Metrics) -> list[list[Worker]]:
        """In groups. The outbox starts first and stops last, to send what the others wrote."""
        app = self._app
        database, leases, settings, phrases = app.database, app.leases, app.settings, app.phrases

        def arrived(answer: AnswerRow) -> None:
            if answer.id == offer_id(answer.id):  # a pick is no new question
                metrics.count_outcome(answer.outcome)

        def answered(answer: Answer, is_queued: bool) -> None:
            outbox.worker.wake()
            if not answer.is_pick:
                (metrics.time if is_queued else metrics.count)(answer)

        outbox = Outbox(database, leases, self.chats, settings, arrived)
        responder = Responder(
            database,
            leases,
            self.chats,
            self._policy,
            Moves(app.engine, phrases, settings),
            Recorder(database, settings, phrases, Spikes(settings, app.classifier.likeness)),
            self.indicators,
            answered,
            self._intake,
            app.stored_settings.refresh,
        )
        dispatcher = Dispatcher(
            database, leases, settings, phrases, partial(similar_tickets, app.search), self.chats
        )
        webhooks = Webhooks(database, leases, settings)
        reader = AttachmentReader(database, leases, self.chats, app.classifier, settings)
        others = [responder.worker, reader.worker, dispatcher.worker, webhooks.worker]
        if settings.helpdesk:
            helpdesk = partial(connect, settings)
            opener = TicketOpener(database, leases, settings, helpdesk, settings.public_url)
            others.append(opener.worker)
        return [[outbox.worker], others]

    def add_jobs(self, periodic: Periodic) -> None:
        database, settings = self._app.database, self._app.settings
        report, kept_for = partial(weekly_report, database), timedelta(settings.retention_days)
        parts = (database, self._app.leases, settings, self._app.phrases, self._app.embedder)
        jobs = StaffJobs(*parts, self._sync_failures, report)
        traces_dropped_until = None

        def drop_traces() -> None:
            nonlocal traces_dropped_until
            traces_dropped_until = drop_old_traces(
                database, settings.traces_kept, traces_dropped_until
            )

        periodic.every(2, "Looking for recalls", paced(database, jobs.look_for_recalls))
        periodic.every(5, "Watching the syncs", jobs.watch_syncs)
        periodic.every(5, "Watching held posts", jobs.watch_posts)
        periodic.every(15, "Reminding of incidents", partial(remind, database, settings))
        periodic.every(30, "Preparing gaps", partial(prepare_gaps, database, self.clusterer))
        periodic.every(60, "Posting the weekly report", jobs.post_report)
        periodic.every(60, "Dropping old traces", drop_traces)
        periodic.every(3600, "Forgetting old clicks", jobs.forget_clicks)
        periodic.every(3600, "Forgetting old texts", partial(forget_revisions, database, settings))
        periodic.every(3600, "Expiring conversations", partial(expire, database, kept_for))

    def _store_edit(self, message: Message) -> bool:
        # No listing would show the next sync that a reply has changed.
        start = message.thread or message.id
        forget_note(self._app.database, thread_id(message.platform, message.channel, start))
        return store_edit(self._app.database, self._app.phrases, message)

    def _sync_failures(self) -> dict[str, tuple[int, str | None]]:
        return {s.name: (s.failures, s.last_error) for s in self._app.catalog.all()}

    @contextmanager
    def _indexing(self) -> Iterator[None]:
        self._app.embedder.count_tokens("")  # or the transaction would wait for the model to load
        yield
        refreshing = threading.Thread(target=self._app.refresh_index, daemon=True)
        refreshing.start()
        refreshing.join(INDEX_WAIT_SECONDS)
