"""The Bolt app: hands each event to the bot, and acknowledges it afterwards."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack import events, rendering
from adapters.slack.rendering import Json
from adapters.slack.web import calling_slack, sdk_logger
from bot.chat import ChatRefused, ChatUnavailable, Click, Form, Listener, Post
from bot.worker import Background
from storage.errors import DeskhandError

log = logging.getLogger(__name__)
_ANY = re.compile(".*")
# Of Slack's three seconds. A click that takes longer is acknowledged first.
_PATIENCE_SECONDS = 1.5


def bolt_app(
    listener: Listener, me: events.Identity, web: AsyncWebClient, background: Background
) -> AsyncApp:
    async def authorize() -> AuthorizeResult:
        # Bolt's own asks Slack at the first event, and acknowledges that event if asking fails.
        return AuthorizeResult(enterprise_id=None, team_id=None, bot_user_id=me.user_id)

    app = AsyncApp(
        # At each event, Bolt sets the logger of this name to the level of its own.
        name=sdk_logger().name,
        client=AsyncWebClient(base_url=web.base_url, logger=sdk_logger()),
        authorize=authorize,
        logger=sdk_logger(),
        # Bolt then acknowledges only once a listener has returned, and not if it raised.
        process_before_response=True,
    )

    @app.event(_ANY)
    async def event_arrived(body: Json, event: Json) -> None:
        shared = body.get("is_ext_shared_channel", True)
        if event["type"] in ("message", "app_mention"):
            if message := events.read_message(event, event["channel"], me, shared):
                await listener.message_posted(message)
            elif deletion := events.read_deletion(event):
                await listener.deleted(deletion)
            elif edited := events.read_edit(event, me, shared):
                await listener.message_edited(edited)
        elif event["type"] in ("reaction_added", "reaction_removed") and (
            reaction := events.read_reaction(event, me, shared)
        ):
            await listener.reacted(reaction)

    async def begin(click: Click) -> asyncio.Task[Post | Form | None]:
        acting = background.run(listener.clicked(click))
        await asyncio.wait([acting], timeout=_PATIENCE_SECONDS)
        if acting.done():
            acting.result()
        return acting

    @app.action(_ANY)
    async def button_pressed(body: Json, ack: AsyncAck) -> None:
        acting = await begin(events.read_press(body, me))
        await ack()
        container = body["container"]
        thread = container.get("thread_ts") or body.get("message", {}).get("thread_ts")
        # A message that has replies names itself as its thread, which the person may not have open.
        is_on_top = thread == container.get("message_ts")
        place = {"channel": container["channel_id"], "thread_ts": None if is_on_top else thread}
        background.run(_respond(web, body, place, acting))

    @app.view(_ANY)
    async def form_submitted(body: Json, ack: AsyncAck) -> None:
        acting = await begin(events.read_submission(body, me))
        place = body["view"]["private_metadata"]
        if acting.done() and isinstance(form := acting.result(), Form):
            await ack(response_action="update", view=rendering.modal(form, place))
            return
        await ack()
        background.run(_respond(web, body, json.loads(place), acting))

    @app.error
    async def listener_failed(error: Exception) -> None:
        unexpected = None if isinstance(error, DeskhandError) else error
        log.error("A Slack event is not stored or acknowledged: %s", error, exc_info=unexpected)
        listener.events_were_missed(events.PLATFORM)

    return app


async def _respond(
    web: AsyncWebClient, body: Json, place: Json, acting: Awaitable[Post | Form | None]
) -> None:
    if (response := await acting) is None:
        return
    try:
        with calling_slack("answer a click"):
            if isinstance(response, Form):
                view = rendering.modal(response, json.dumps(place))
                await web.views_open(trigger_id=body["trigger_id"], view=view)
                return
            for part in rendering.split(response):
                message = rendering.message(part)
                await web.chat_postEphemeral(user=body["user"]["id"], **place, **message)
    except (ChatRefused, ChatUnavailable) as error:
        log.warning("%s", error)
