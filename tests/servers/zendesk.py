"""Zendesk's Guide, ticket export and OAuth endpoints."""

import base64
import re
from bisect import bisect_right
from urllib.parse import parse_qsl

from tests.servers.helpdesk import AGENT, CUSTOMER, CUSTOMER_EMAIL, Entries, iso, paragraph
from tests.servers.plain_http import PlainHttp, Response

CLIENT_ID, CLIENT_SECRET = "deskhand-client", "zendesk-client-secret"
EMAIL, API_TOKEN = "admin@company.example", "zendesk-api-token"
USERS = {
    11: {"id": 11, "role": "end-user", "name": CUSTOMER, "email": CUSTOMER_EMAIL},
    22: {"id": 22, "role": "agent", "name": AGENT, "email": "tobiah@company.example"},
}
# Real paging links can name another host; this one can never be resolved.
ELSEWHERE = "https://paging.invalid/next"
_STATUS = {"live": "solved", "archived": "closed", "deleted": "deleted", "reopened": "open"}
_REFUSED = Response(401, {"error": "Couldn't authenticate you"})
_NOT_FOUND = Response(404, {"error": "RecordNotFound", "description": "Not found"})


class Zendesk:
    def __init__(self):
        self.articles, self.tickets = Entries(), Entries()
        self.comments = {}
        """A ticket's comments, where the usual question, note and answer will not do."""
        self.chats = {}
        """The conversation logs of messaging tickets."""
        self.chat_channel = "native_messaging"
        self.log_refusal = None
        """The status of an account that has no conversation log."""
        self.locales = ["en-us"]
        self.page_size = 1000
        self.needs_sign_in = False
        self.sideloads_users = True
        self.tokens = set()
        self.scope = "read"
        self.http = PlainHttp(self._handle)
        self.url = self.http.url

    def settings(self):
        return {
            "zendesk_url": self.url,
            "zendesk_client_id": CLIENT_ID,
            "zendesk_client_secret": CLIENT_SECRET,
        }

    def _handle(self, request):
        path, signed_in = request.path.removeprefix("/api/v2"), self._signed_in(request)
        if path == "/oauth/tokens" and request.method == "POST":
            return self._token(dict(parse_qsl(request.body.decode())))
        if not signed_in and (self.needs_sign_in or not path.startswith("/help_center/")):
            return _REFUSED
        if path == "/help_center/locales.json":
            return Response(body={"locales": self.locales, "default_locale": self.locales[0]})
        if found := re.fullmatch(r"/help_center/([\w-]+)/articles\.json", path):
            states = ("live", "drafted", "restricted") if signed_in else ("live",)
            entries = [e for e in self.articles.by_id(*states) if e.locale == found[1]]
            return Response(body=self._page(request, "articles", entries, self._article))
        if path == "/incremental/tickets/cursor.json":
            return self._export(request.query)
        if found := re.fullmatch(r"/tickets/(\d+)/comments\.json", path):
            return self._comments(request, self.tickets.get(found[1]))
        if found := re.fullmatch(r"/tickets/(\d+)/conversation_log(\.json)?", path):
            return self._log(request, self.tickets.get(found[1]))
        if (found := re.fullmatch(r"/users/(\d+)\.json", path)) and int(found[1]) in USERS:
            return Response(body={"user": USERS[int(found[1])]})
        return _NOT_FOUND

    def _signed_in(self, request):
        basic = base64.b64encode(f"{EMAIL}/token:{API_TOKEN}".encode()).decode()
        scheme, _, value = request.headers.get("Authorization", "").partition(" ")
        return (scheme, value) == ("Basic", basic) or (scheme == "Bearer" and value in self.tokens)

    def _token(self, form):
        given = [form.get(name) for name in ("grant_type", "client_id", "client_secret", "scope")]
        if given != ["client_credentials", CLIENT_ID, CLIENT_SECRET, self.scope]:
            return Response(401, {"error": "invalid_client"})
        token = f"zendesk-access-{len(self.http.requests)}"
        self.tokens.add(token)
        return Response(body={"access_token": token, "token_type": "bearer"})

    def _page(self, request, name, items, render):
        size = min(int(request.query["page[size]"]), self.page_size, 100)
        start = int(request.query.get("page[after]", "at/0").removeprefix("at/"))
        more = start + size < len(items)
        return {
            name: [render(item) for item in items[start : start + size]],
            "meta": {"has_more": more, "after_cursor": f"at/{start + size}"},
            "links": {"next": ELSEWHERE} if more else {},
        }

    def _article(self, entry):
        segment = 7_000_000_000 if entry.state == "restricted" else None
        return {
            "id": entry.id,
            "title": entry.title,
            "body": paragraph(entry.text),
            "html_url": f"https://help.company.example/hc/{entry.locale}/articles/{entry.id}",
            "locale": entry.locale,
            "draft": entry.state == "drafted",
            "user_segment_id": segment,
            "user_segment_ids": [segment] if segment else [],
            "edited_at": iso(entry.updated),
            "updated_at": iso(entry.updated),
        }

    def _export(self, query):
        if "cursor" in query:
            after = tuple(map(int, base64.b64decode(query["cursor"]).split(b"|")))
        else:
            after = (int(query["start_time"]), 0)
        entries = self.tickets.by_update()
        start = bisect_right(entries, after, key=lambda entry: (entry.updated, entry.id))
        page = entries[start : start + min(int(query.get("per_page", 1000)), self.page_size)]
        last = f"{page[-1].updated}|{page[-1].id}".encode() if page else None
        body = {
            "tickets": [self._ticket(entry) for entry in page],
            "after_cursor": last and base64.b64encode(last).decode(),
            "after_url": ELSEWHERE,
            "end_of_stream": start + len(page) >= len(entries),
        }
        return Response(body=body)

    def _ticket(self, entry):
        is_chat = entry.id in self.chats
        has_public = any(each["public"] for each in self._comments_of(entry))
        return {
            "id": entry.id,
            "subject": entry.title,
            "description": self._comments_of(entry)[0]["body"],
            "status": _STATUS.get(entry.state, "solved"),
            "is_public": has_public and entry.state != "restricted",
            "via": {"channel": self.chat_channel if is_chat else "web"},
            "from_messaging_channel": is_chat and self.chat_channel != "chat",
            "requester_id": 11,
            "updated_at": iso(entry.updated),
            "generated_timestamp": entry.updated,
        }

    def _comments(self, request, entry):
        if entry is None or entry.state == "deleted":
            return _NOT_FOUND
        body = self._page(request, "comments", self._comments_of(entry), dict)
        if self.sideloads_users and request.query.get("include") == "users":
            authors = {each["author_id"] for each in body["comments"]}
            body["users"] = [user for id, user in USERS.items() if id in authors]
        return Response(body=body)

    def _log(self, request, entry):
        if self.log_refusal:
            return Response(self.log_refusal, {"error": "Forbidden"})
        if entry is None or entry.state == "deleted":
            return _NOT_FOUND
        events = [
            event | {"created_at": iso(entry.created + position)}
            for position, event in enumerate(self.chats.get(entry.id, []))
        ]
        return Response(body=self._page(request, "events", events, dict))

    def _comments_of(self, entry):
        if entry.id in self.chats and entry.id not in self.comments:
            return [comment(11, f"Conversation with {CUSTOMER}", public=False)]
        return self.comments.get(entry.id) or [
            comment(11, entry.question),
            comment(22, entry.text, author_is_known=entry.author_is_known),
            *([comment(22, entry.note, public=False)] if entry.note else []),
        ]


def comment(author, text, public=True, channel="web", author_is_known=True):
    return {
        "author_id": author if author_is_known else 999,
        "body": text,
        "html_body": paragraph(text),
        "public": public,
        "via": {"channel": channel},
    }


def message(author_type, text, name=None):
    """A turn of a chat, as the conversation log has it."""
    id, usual = {"user": (11, CUSTOMER), "agent": (22, AGENT)}.get(author_type, (-1, "Helper"))
    return {
        "type": "Messaging::ConversationMessage",
        "reference": "zen:sunco:conversation_message:5f0c",
        "author": {"type": author_type, "display_name": name or usual, "zen:support:user_id": id},
        "content": {"type": "text", "text": text},
        "metadata": {"custom": {}, "system": {}},
    }


def logged_comment(author_type, text, **metadata):
    return message(author_type, text) | {
        "type": "Comment",
        "reference": "zen:ticket_event:77",
        "content": {"type": "html", "body": paragraph(text)},
        "metadata": metadata,
    }
