"""Zendesk and Intercom again, taking new tickets. What they store can be synced back."""

import re
import threading
from dataclasses import dataclass, field
from urllib.parse import unquote

from tests.servers import intercom, zendesk
from tests.servers.helpdesk import paragraph
from tests.servers.plain_http import Response

FIRST_NUMBER = 7301


@dataclass
class Taken:
    number: int
    requester: object
    public: list[str]
    external_id: str | None = None
    notes: list[str] = field(default_factory=list)
    state: str = "open"


class Desk:
    """What both have in common. A step is "create" or "note"."""

    def __init__(self):
        self.taken: list[Taken] = []
        self.people = {}
        """Their names, by external id."""
        super().__init__()

    def settings(self):
        return super().settings() | {"helpdesk": self.name}

    def sent(self, step):
        return [each for each in self.http.requests if self.step_of(each) == step]

    def fail(self, step, response, *, stored=False, times=1, held=None):
        """`held` is an event that the response waits for. Returns one that tells of the request."""
        left, reached = [times], threading.Event()

        def fault(request):
            if self.step_of(request) != step or left[0] <= 0:
                return None
            left[0] -= 1
            if stored:
                self._handle(request)
            reached.set()
            if held:
                held.wait(60)
            return response

        self.http.fault = fault
        return reached

    def _take(self, requester, text, external_id=None):
        self.taken.append(Taken(FIRST_NUMBER + len(self.taken), requester, [text], external_id))
        return self.taken[-1]

    def _ticket_in(self, path):
        found = re.search(r"/(?:tickets|conversations)/(\d+)", path)
        return next((each for each in self.taken if found and each.number == int(found[1])), None)


class ZendeskDesk(Desk, zendesk.Zendesk):
    name = "zendesk"
    invalid = Response(
        422,
        {
            "error": "RecordInvalid",
            "description": "Record validation errors",
            "details": {"base": [{"description": "Product: cannot be blank"}]},
        },
    )

    def __init__(self):
        super().__init__()
        self.scope = "read tickets:write users:write"
        self.idempotency_keys = {}
        self.lookup_lags = False

    def step_of(self, request):
        if (request.method, request.path) == ("POST", "/api/v2/tickets.json"):
            return "create"
        return "note" if request.method == "PUT" else None

    def hours_pass(self):
        self.idempotency_keys.clear()
        self.lookup_lags = False

    def solve(self, ticket, reply=None):
        ticket.state = "solved"
        if reply:
            self.comments[ticket.number].append(zendesk.comment(22, reply))
        self.tickets.put(ticket.number, self.sent("create")[-1].json["ticket"]["subject"])

    def _handle(self, request):
        path, ticket = request.path.removeprefix("/api/v2"), self._ticket_in(request.path)
        if path == "/users/me.json":
            anonymous = {"id": None, "name": "Anonymous user", "role": "end-user"}
            return Response(
                body={"user": zendesk.USERS[22] if self._signed_in(request) else anonymous}
            )
        if not self._signed_in(request):
            return super()._handle(request)
        if path == "/users/create_or_update.json":
            user = request.json["user"]
            self.people[user["external_id"]] = user["name"]
            return Response(body={"user": zendesk.USERS[11]})
        if self.step_of(request) == "create":
            return self._create(request)
        if path == "/tickets.json":
            wanted = None if self.lookup_lags else request.query["external_id"]
            found = [self._shown(each) for each in self.taken if each.external_id == wanted]
            return Response(body={"tickets": found})
        if ticket and request.method == "PUT":
            return self._update(ticket, request.json["ticket"])
        if ticket and path.endswith("/comments.json"):
            page = self._page(request, "comments", self.comments[ticket.number], dict)
            return Response(body=page)
        return super()._handle(request)

    def _create(self, request):
        key, fields = request.headers.get("Idempotency-Key"), request.json["ticket"]
        if key and key in self.idempotency_keys:
            body, response = self.idempotency_keys[key]
            changed = Response(400, {"error": "IdempotentRequestError"})
            return response if body == request.body else changed
        first = fields["comment"]
        ticket = self._take(fields["requester_id"], first["html_body"], fields.get("external_id"))
        self.comments[ticket.number] = [self._comment(first)]
        self.idempotency_keys[key] = request.body, Response(201, {"ticket": self._shown(ticket)})
        return self.idempotency_keys[key][1]

    def _update(self, ticket, fields):
        if ticket.state == "closed":
            details = {"status": [{"description": "Status: closed prevents ticket update"}]}
            return Response(422, self.invalid.body | {"details": details})
        comment = self._comment(fields["comment"])
        (ticket.public if comment["public"] else ticket.notes).append(comment["html_body"])
        self.comments[ticket.number].append(comment)
        ticket.state = fields.get("status", ticket.state)
        return Response(body={"ticket": self._shown(ticket)})

    def _comment(self, sent):
        """Unless it says otherwise, it is public, and by the agent who is signed in."""
        return {"author_id": 22, "public": True, "via": {"channel": "api"}, "body": ""} | sent

    def _shown(self, ticket):
        return {"id": ticket.number, "external_id": ticket.external_id, "status": ticket.state}


class IntercomDesk(Desk, intercom.Intercom):
    name = "intercom"
    invalid = Response(
        422,
        {
            "type": "error.list",
            "errors": [{"code": "parameter_invalid", "message": "Product: cannot be blank"}],
        },
    )

    def __init__(self):
        super().__init__()
        self.workspace = "abc123"
        self.lookup_lags = False
        self.merged_into = None

    def step_of(self, request):
        if (request.method, request.path) == ("POST", "/conversations"):
            return "create"
        return "note" if request.path.endswith("/reply") else None

    def hours_pass(self):
        self.lookup_lags = False

    def solve(self, ticket, reply=None):
        ticket.state = "closed"
        self.parts[ticket.number].append(intercom.part("close", reply))
        self.conversations.put(ticket.number, question=ticket.public[0])

    def _handle(self, request):
        path, ticket = request.path, self._ticket_in(request.path)
        if request.headers.get("Authorization") != f"Bearer {intercom.TOKEN}":
            return super()._handle(request)
        if path == "/me":
            app = {"type": "app", "id_code": self.workspace, "name": "Quillfeather"}
            return Response(body=intercom.ADMIN | {"app": app})
        if path.startswith("/contacts"):
            return self._contact(request)
        if self.step_of(request) == "create":
            return self._create(request.json)
        if path == "/conversations/search" and "sort" not in request.json:
            query = request.json["query"]
            found = [] if self.lookup_lags else [t for t in self.taken if self._matches(t, query)]
            return Response(body={"conversations": [self._shown(each) for each in found]})
        if ticket and request.method == "POST":
            self._add_part(ticket, request.json)
        if ticket:
            parts = {"conversation_parts": self.parts[ticket.number]}
            return Response(body=self._shown(ticket) | {"conversation_parts": parts})
        return super()._handle(request)

    def _contact(self, request):
        if request.method == "POST":
            external_id = request.json["external_id"]
            if external_id in self.people:
                return intercom.error(409, "conflict")
            self.people[external_id] = request.json["name"]
        elif (external_id := unquote(request.path.rpartition("/")[2])) not in self.people:
            return intercom.error(404, "not_found")
        elif self.merged_into:
            link = f'</contacts/{self.merged_into}>; rel="canonical"'
            return Response(410, intercom.error(410, "contact_merged").body, {"Link": link})
        return Response(body={"id": f"{list(self.people).index(external_id):024x}"})

    def _create(self, message):
        ticket = self._take(message["from"]["id"], message["body"])
        self.parts[ticket.number] = []
        return Response(body={"id": "403918330", "conversation_id": str(ticket.number)})

    def _add_part(self, ticket, sent):
        kind, body = sent["message_type"], sent.get("body")
        self.parts[ticket.number].append(intercom.part(kind, None) | {"body": body})
        if kind == "open":
            ticket.state = "open"
        else:
            (ticket.notes if kind == "note" else ticket.public).append(body)

    def _matches(self, ticket, query):
        if "field" not in query:
            assert len({"field" in each for each in query["value"]}) == 1, "filters beside groups"
            combined = {"AND": all, "OR": any}[query["operator"]]
            return combined(self._matches(ticket, each) for each in query["value"])
        return {
            "created_at": query["operator"] == ">",
            "contact_ids": query["value"] == ticket.requester,
            "source.body": query["value"] in ticket.public[0].split(),
        }[query["field"]]

    def _shown(self, ticket):
        source = {"body": paragraph(ticket.public[0]), "author": intercom.CONTACT}
        return {"id": str(ticket.number), "state": ticket.state, "updated_at": 0, "source": source}
