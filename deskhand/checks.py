"""What `doctor` tries. A check returns what it found, or raises the fix."""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sqlmodel import col, select

from adapters.helpdesk.connecting import connect
from bot.answering.writer import Effort
from bot.chat import Chat, Inspectable
from bot.conversation.attachments.ocr import Unread, sample_image, text_in
from bot.llm.budget import today
from bot.llm.model import LanguageModel
from bot.llm.provider import Prompt
from bot.llm.trust import Trust
from bot.staff.tables import HelpdeskTicketRow
from bot.staff.unsent import held_posts
from deskhand.application import Application
from retrieval.indexes.change_log import BEFORE_ANY_CHANGE, ChangeLog
from retrieval.indexes.protocol import Verifiable
from storage.errors import DeskhandError
from storage.settings import variable

Check = Callable[[], list[str]]


def checks_for(app: Application) -> Iterator[tuple[str, Check]]:
    yield "database", partial(_database, app)
    yield "models", partial(_models, app)
    yield "writer", partial(_writer, app)
    yield "index", partial(_index, app)
    yield "sources", partial(_sources, app)
    yield "phrases", partial(_phrases, app)
    yield "channels", partial(check_channels, app)
    chats = app.settings.chats()
    for chat in chats.values():
        yield chat.platform, partial(_chat, chat)
    if chats:
        yield "handover", partial(_handover, app)
    if app.settings.helpdesk:
        yield "helpdesk", partial(_helpdesk, app)
    if chats and app.settings.read_attachments:
        yield "ocr", _ocr
    if not chats:
        yield "chat", lambda: ["None is set up. `deskhand run` prints a link to the guided set-up."]


def check_channels(app: Application) -> list[str]:
    known = {source.name for source in app.catalog.all()}
    lines = []
    for name, platform in app.settings.platforms().items():
        setting = f"{name}_channels"
        for channel in platform.channels:
            if unknown := sorted(set(channel.sources) - known):
                raise DeskhandError(
                    f"{variable(setting)} limits {channel.id} to the source '{unknown[0]}', which "
                    f"does not exist. Add it, or name one of: {', '.join(sorted(known)) or 'none'}."
                )
            lines.append(
                f"{channel.id}: {channel.mode}, {'+'.join(channel.sources) or 'all sources'}"
            )
    return lines or ["None is watched, so the bot answers mentions and direct messages."]


def _database(app: Application) -> list[str]:
    app.database.verify()
    state = None
    with suppress(DeskhandError):  # the index has a check of its own
        state = app.index.state()
    if state and state.passages and ChangeLog(app.database).end() == BEFORE_ANY_CHANGE:
        raise DeskhandError(
            f"{app.database} is empty, but the search index is not, so it may have been deleted. "
            "Restore a backup. To start afresh instead, run `deskhand reindex`."
        )
    return [str(app.database)]


def _models(app: Application) -> list[str]:
    app.load_models()
    checker = [app.settings.nli_model] if app.entailer else []
    headings = app.headings.problem or app.settings.heading_embedder
    return list(filter(None, [app.settings.embedder, headings, app.settings.reranker, *checker]))


def _writer(app: Application) -> list[str]:
    settings = app.settings
    if app.provider is None:
        return ["Answers are quoted. DESKHAND_LLM_PROVIDER is not set, so no text goes to a model."]
    sent = (
        "the question and the conversation so far (secrets masked, but not names or addresses), "
        "and the passages found, which include staff-only ones where staff ask"
    )
    privacy = (
        f"No text leaves this machine, unless the server there passes it on. It gets {sent}."
        if settings.llm_is_local
        else f"This leaves the machine for {settings.llm_base_url}: {sent}."
    )
    if not settings.llm_is_local and settings.llm_base_url.startswith("http:"):
        privacy += " It is not encrypted; use https outside a network of your own."
    effort = Effort()
    try:
        model = LanguageModel(app.provider, None, settings)
        model.ask(Prompt("Reply with one word.", "Say: ready"), effort)
    except DeskhandError as error:
        raise DeskhandError(f"{error}\nUntil then, answers are quoted.\n{privacy}") from error
    seconds = time.monotonic() - effort.started
    spent, limit = app.budget.spent(today()), settings.llm_daily_tokens
    return [
        f"{settings.llm_model} at {settings.llm_base_url} replied in {seconds:.1f} s.",
        _trust(app, model),
        privacy,
        f"Tokens today: {spent} of {'no limit' if limit is None else limit}.",
        "The check is off: replies are posted unchecked."
        if settings.llm_check == "off"
        else f"Replies are checked by their words{' and the NLI model' if app.entailer else ''}.",
    ]


def _trust(app: Application, model: LanguageModel) -> str:
    if (allowed := app.settings.llm_below_threshold) is not None:
        does = "also answers below" if allowed else "stays behind"
        return f"It {does} the threshold, as DESKHAND_LLM_BELOW_THRESHOLD says: no reading test."
    try:
        return str(Trust(model, app.database, app.settings).grade())
    except DeskhandError as error:
        raise DeskhandError(
            f"The reading test could not be finished. {error}\n"
            "Until then, the model stays behind the threshold."
        ) from error


def _index(app: Application) -> list[str]:
    if isinstance(app.index, Verifiable):
        app.index.verify()
    if ChangeLog(app.database).end() != BEFORE_ANY_CHANGE or app.index.state() is None:
        app.indexer.catch_up(wait=False)
    if problem := app.indexer.problem():
        raise DeskhandError(problem)
    state = app.index.state()
    return [f"{app.index}, {state.passages if state else 0} passages"]


def _sources(app: Application) -> list[str]:
    sources, counts = app.catalog.all(), app.library.counts()
    if failures := [f"{s.name}: {s.last_error}" for s in sources if s.last_error]:
        raise DeskhandError("\n".join([*failures, "When that is mended, run `deskhand sync`."]))
    lines = [f"{source.name}: {counts.get(source.name, 0)} documents" for source in sources]
    return lines or ["None yet. Add one with `deskhand add LOCATION`."]


def _phrases(app: Application) -> list[str]:
    return [f'{app.settings.phrases or "built in"}: "{app.phrases("thanks")}"']


def _handover(app: Application) -> list[str]:
    settings, platforms = app.settings, app.settings.platforms()
    for name in settings.staff_channels:
        if platforms[name].chat is None:
            raise DeskhandError(
                f"{variable(f'{name}_staff_channel')} is set, but {name} has no token, so its "
                "cards are never posted. Set the token, or take the channel out."
            )
    if not settings.reaches_staff:
        wanted = (variable(f"{name}_staff_channel") for name, p in platforms.items() if p.chat)
        raise DeskhandError(
            f"A customer who needs a person reaches nobody. Set {' or '.join(wanted)} to a private "
            "channel that the bot is in, or set DESKHAND_HELPDESK or DESKHAND_WEBHOOK_URL."
        )
    places = [f"{name} channel {channel}" for name, channel in settings.staff_channels.items()]
    with app.database.reading() as session:
        held = [f"Held: {each}. {each.error}" for each in held_posts(session)]
    places += ["the webhook"] * bool(settings.webhook_url)
    places += ["the helpdesk"] * bool(settings.helpdesk)
    return [f"Handovers go to {' and '.join(places)}.", *held]


def _helpdesk(app: Application) -> list[str]:
    with connect(app.settings) as helpdesk:
        signed_in = f"Handovers open {helpdesk.name} tickets in {helpdesk.check()}."
    stuck = select(HelpdeskTicketRow).where(
        col(HelpdeskTicketRow.due_at).is_not(None), col(HelpdeskTicketRow.error).is_not(None)
    )
    if rows := app.database.all(stuck.order_by(col(HelpdeskTicketRow.queued_at))):
        raise DeskhandError(
            f"Handovers that it has not taken yet: {len(rows)}. They are tried again by themselves."
            f"\nHandover {rows[-1].handover_id}: {rows[-1].error}"
        )
    return [signed_in, "The right to write is not tried, since that would open a ticket."]


def _ocr() -> list[str]:
    try:
        return [f'Screenshots are read on this machine: "{asyncio.run(text_in(sample_image()))}"']
    except Unread:
        raise DeskhandError(
            "A sample screenshot could not be read. Check that `python -c 'from rapidocr import "
            "RapidOCR; RapidOCR()'` runs and that 1 GB of memory is free, or set "
            "DESKHAND_READ_ATTACHMENTS=false."
        ) from None


def _chat(chat: Chat) -> list[str]:
    async def check() -> list[str]:
        try:
            lines = await chat.check()
            if isinstance(chat, Inspectable) and (problems := await chat.inspect()):
                raise DeskhandError("\n".join([*problems, *lines]))
            return lines
        finally:
            await chat.stop()

    return asyncio.run(check())
