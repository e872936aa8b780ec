"""The Web API methods that the bot uses, over the state of a `SlackServer`."""

import json
import secrets
import time

from aiohttp import web

from tests.servers import slack_blocks
from tests.servers.chat_driver import Reply, ShownForm
from tests.servers.slack_blocks import Refusal

SCOPE_OF = {
    "auth.test": None,
    "chat.postMessage": "chat:write",
    "chat.postEphemeral": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "channels:history",
    "conversations.replies": "channels:history",
    "conversations.info": "channels:read",
    "users.conversations": "channels:read",
    "users.list": "users:read",
    "usergroups.list": "usergroups:read",
    "files.info": "files:read",
    "users.info": "users:read",
    "reactions.add": "reactions:write",
    "reactions.remove": "reactions:write",
    "usergroups.users.list": "usergroups:read",
    "views.open": None,
}


def ok(**fields):
    return web.json_response({"ok": True, **fields})


class WebApi:
    def __init__(self, slack):
        self.slack = slack

    async def handle(self, request):
        method = request.match_info["method"]
        is_json = request.content_type == "application/json" and request.can_read_body
        arguments = {**request.query, **(await request.json() if is_json else await request.post())}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            response = await self._call(method, token, arguments, request)
        except Refusal as refusal:
            self.slack.refusals.append(str(refusal))
            response = web.json_response({"ok": False, "error": str(refusal)})
        if token == self.slack.bot_token:
            response.headers["x-oauth-scopes"] = ",".join(sorted(self.slack.scopes))
        return response

    async def _call(self, method, token, arguments, request):
        slack = self.slack
        if token not in (slack.bot_token, slack.app_token):
            raise Refusal("invalid_auth")
        if token == slack.bot_token and slack.revoked:
            raise Refusal("token_revoked")
        if (token == slack.app_token) != (method == "apps.connections.open"):
            raise Refusal("not_allowed_token_type")
        if method == "apps.connections.open":
            slack.tickets.add(ticket := secrets.token_hex(8))
            return ok(url=f"ws://{slack.address}/link?ticket={ticket}")
        if method not in SCOPE_OF:
            raise Refusal("unknown_method")
        if SCOPE_OF[method] and SCOPE_OF[method] not in slack.scopes:
            raise Refusal("missing_scope")
        if "channel" in arguments and arguments["channel"] not in slack.channels:
            raise Refusal("channel_not_found")
        if arguments.get("channel") in slack.not_invited:
            raise Refusal("not_in_channel")
        slack.calls.append(method)
        if method == "chat.postMessage":
            return await slack._posting(
                request, arguments["channel"], lambda: self.chat_postMessage(arguments)
            )
        return await getattr(self, method.replace(".", "_"))(arguments)

    async def auth_test(self, _):
        slack = self.slack
        workspace = {"team": "Tidepool", "team_id": slack.team, "url": "https://tidepool.example/"}
        return ok(user="deskhand", **workspace, **self._me("user_id"))

    async def chat_postMessage(self, arguments):
        slack, channel = self.slack, arguments["channel"]
        message = slack.store(channel, arguments.get("thread_ts"), **self._content(arguments))
        if arguments.get("unfurl_links") is not False or arguments.get("unfurl_media") is not False:
            slack.unfurled.append(message["ts"])
        reply = Reply(message["ts"], channel, message.get("thread_ts"))
        slack.posts.append(slack_blocks.show(reply, message))
        await slack.send_event(slack.message_event(channel, message))
        return ok(channel=channel, ts=message["ts"], message=message)

    async def chat_postEphemeral(self, arguments):
        slack, user = self.slack, arguments["user"]
        reply = Reply(slack.next_ts(), arguments["channel"], arguments.get("thread_ts"), None, user)
        slack_blocks.show(reply, self._content(arguments))
        # Slack does not tie it to a click; the person takes it as the answer to their latest.
        next(press for press in reversed(slack.presses) if press.user == user).private.append(reply)
        return ok(message_ts=reply.id)

    async def chat_update(self, arguments):
        slack, channel = self.slack, arguments["channel"]
        message = self._message(channel, arguments["ts"])
        if message.get("user") != slack.bot:
            raise Refusal("cant_update_message")
        previous = dict(message)
        message.update(self._content(arguments))
        slack_blocks.show(next(post for post in slack.posts if post.id == message["ts"]), message)
        await slack.send_event(slack.change_event(channel, message, previous))
        return ok(channel=channel, ts=message["ts"])

    async def conversations_history(self, arguments):
        messages = self.slack.channels[arguments["channel"]].values()
        top = [m for m in messages if m.get("thread_ts", m["ts"]) == m["ts"]]
        # With `oldest` alone, the first page holds the messages closest to it.
        onwards = "oldest" in arguments and "latest" not in arguments
        return self._page(top if onwards else top[::-1], arguments, -1 if onwards else 1)

    async def conversations_replies(self, arguments):
        messages, root = self.slack.channels[arguments["channel"]], arguments["ts"]
        if root not in messages:
            raise Refusal("thread_not_found")
        return self._page(
            [m for m in messages.values() if m.get("thread_ts", m["ts"]) == root], arguments
        )

    async def conversations_info(self, arguments):
        return ok(channel={"is_member": True} | self._channel(arguments["channel"]))

    async def users_conversations(self, arguments):
        types = arguments.get("types", "public_channel").split(",")
        joined = [c for c in self.slack.channels if c[0] == "C" and c not in self.slack.not_invited]
        listed = [
            channel
            for channel in map(self._channel, joined)
            if ("private_channel" if channel["is_private"] else "public_channel") in types
        ]
        return self._some("channels", listed, arguments)

    async def users_list(self, arguments):
        slack = self.slack
        users = [
            {"id": id_, "name": id_[2:].lower(), "real_name": id_[2:].title()}
            | {"is_bot": id_ == slack.bot, "is_stranger": id_ == slack.outsider}
            for id_ in (
                slack.customer,
                slack.second_customer,
                slack.outsider,
                slack.bot,
                slack.agent,
            )
        ]
        return self._some("members", users, arguments)

    async def usergroups_list(self, _):
        return ok(
            usergroups=[{"id": self.slack.staff_group, "name": "Support", "handle": "support"}]
        )

    def _channel(self, id_):
        slack = self.slack
        kind = {"is_private": id_ == slack.staff_channel, "is_ext_shared": id_ in slack.shared}
        return {"id": id_, "name": id_[2:].lower(), **kind} | slack.channel_info.get(id_, {})

    def _some(self, key, listed, arguments):
        """Slack may send fewer than the limit, though more follow."""
        end = int(arguments.get("cursor", 0)) + 3
        more = {"next_cursor": str(end) if end < len(listed) else ""}
        return ok(**{key: listed[end - 3 : end]}, response_metadata=more)

    async def files_info(self, arguments):
        return ok(file=self.slack.file_info[arguments["file"]])

    async def users_info(self, arguments):
        return ok(user={"real_name": arguments["user"][2:].lower()})

    async def reactions_add(self, arguments):
        ts = self._message(arguments["channel"], arguments["timestamp"])["ts"]
        if ts in self.slack.working:
            raise Refusal("already_reacted")
        self.slack.working.add(ts)
        self.slack.worked_on.add(ts)
        item = {"type": "message", "channel": arguments["channel"], "ts": ts}
        event = {"type": "reaction_added", "user": self.slack.bot, "item": item}
        await self.slack.send_event({**event, "reaction": arguments["name"]})
        return ok()

    async def reactions_remove(self, arguments):
        if arguments["timestamp"] not in self.slack.working:
            raise Refusal("no_reaction")
        self.slack.working.remove(arguments["timestamp"])
        return ok()

    async def usergroups_users_list(self, arguments):
        if arguments["usergroup"] != self.slack.staff_group:
            raise Refusal("no_such_subteam")
        return ok(users=self.slack.staff_members)

    async def views_open(self, arguments):
        if arguments["trigger_id"] not in self.slack.triggers:
            raise Refusal("invalid_trigger_id")
        press, issued = self.slack.triggers.pop(arguments["trigger_id"])
        if time.monotonic() - issued > 3:
            raise Refusal("expired_trigger_id")
        view = arguments["view"]
        self.show_view(press, json.loads(view) if isinstance(view, str) else view)
        return ok(view=press.form.raw)

    def show_view(self, press, view):
        slack_blocks.check_view(view)
        values = {
            block["label"]["text"]: block["element"].get("initial_value", "")
            for block in view["blocks"]
        }
        view_id = press.raw.get("view", {}).get("id", f"V{secrets.token_hex(4)}")
        view = {**view, "id": view_id, "hash": secrets.token_hex(4)}
        press.form = ShownForm(view["title"]["text"], values, press.user, view)

    def _content(self, arguments):
        if not arguments.get("blocks") and not arguments.get("text"):
            raise Refusal("no_text")
        if "blocks" in arguments:
            slack_blocks.check_blocks(arguments["blocks"])
        self.slack.pinged += slack_blocks.pings(arguments)
        content = {"text": arguments.get("text", ""), "blocks": arguments.get("blocks")}
        return {**content, **self._me("user")}

    def _me(self, user_field):
        return {user_field: self.slack.bot, "bot_id": "B0DESKHAND"}

    def _message(self, channel, ts):
        if ts not in self.slack.channels[channel]:
            raise Refusal("message_not_found")
        return self.slack.channels[channel][ts]

    def _page(self, messages, arguments, step=1):
        oldest, latest = float(arguments.get("oldest", 0)), float(arguments.get("latest", "inf"))
        messages = [m for m in messages if oldest < float(m["ts"]) < latest]
        start = int(arguments.get("cursor", 0))
        end = start + min(int(arguments.get("limit", 100)), self.slack.page_size)
        more = {"response_metadata": {"next_cursor": str(end)}} if end < len(messages) else {}
        return ok(messages=messages[start:end][::step], has_more=bool(more), **more)
