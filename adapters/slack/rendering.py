"""Posts and forms as Block Kit."""

import html
import re
from collections.abc import Sequence
from typing import Any

from adapters.markdown.blocks import Code, read_footer, read_markdown
from adapters.markdown.dialects import (
    ZERO_WIDTH_SPACE,
    Dialect,
    clip,
    length,
    link_target,
    without_fences,
    write_blocks,
    write_lines,
)
from adapters.markdown.splitting import split_post
from bot.chat import Form, Post

Json = dict[str, Any]

_SECTION_LIMIT = 3000
_FOOTER_LIMIT = 2000
_NOTIFICATION_LIMIT = 300
_BUTTONS_IN_A_BLOCK = 25


def split(post: Post) -> list[Post]:
    return split_post(post, _SECTION_LIMIT, _fits)


def message(part: Post, key: str | None = None, on_call: Sequence[str] = ()) -> Json:
    """The arguments that posting, editing and replying privately share."""
    blocks: list[Json] = []
    if part.pings_on_call and on_call:
        mentions = (f"<!subteam^{id_}>" if id_[0] == "S" else f"<@{id_}>" for id_ in on_call)
        blocks.append({"type": "section", "text": _mrkdwn(" ".join(mentions))})
    # An edit may have made a part longer than one section.
    for piece in split(part):
        if body := _body(piece):
            blocks.append({"type": "section", "text": _mrkdwn(body), "expand": True})
        if footer := _footer(piece):
            blocks.append({"type": "context", "elements": [_mrkdwn(footer)]})
    blocks += [{"type": "actions", "elements": row} for row in _controls(part)]
    blocks = blocks or [{"type": "section", "text": _mrkdwn("…")}]
    if key:
        blocks[0]["block_id"] = delivery_mark(key)
    return {"blocks": blocks, "text": _notification(part), "parse": "none", "link_names": False}


def delivery_mark(key: str) -> str:
    """Slack has no idempotency key, but it hands a block's id back with the message."""
    return f"delivery:{key}"


def modal(form: Form, private_metadata: str) -> Json:
    inputs = []
    for field in form.fields:
        element = {"type": "plain_text_input", "action_id": "value", "multiline": True}
        if field.value:
            element["initial_value"] = clip(field.value, 3000)
        label = _plain(field.label, 2000)
        inputs.append({"type": "input", "block_id": field.name, "label": label, "element": element})
    return {
        "type": "modal",
        "callback_id": form.action,
        "private_metadata": private_metadata,
        "title": _plain(form.title, 24),
        "submit": _plain("OK", 24),
        "blocks": inputs,
    }


def _controls(part: Post) -> list[list[Json]]:
    rows: list[list[Json]] = [
        [{"type": "button", "action_id": b.action, "text": _plain(b.label, 75)} for b in row]
        for row in part.button_rows(_BUTTONS_IN_A_BLOCK - 1)
    ]
    options = [{"text": _plain(b.label, 75), "value": b.action} for b in part.buttons if b.in_menu]
    if options:
        rows = rows or [[]]
        rows[-1].append({"type": "overflow", "action_id": "menu", "options": options})
    return rows


def _fits(part: Post) -> bool:
    return length(_body(part)) <= _SECTION_LIMIT and length(_footer(part)) <= _FOOTER_LIMIT


def _body(part: Post) -> str:
    return write_blocks(read_markdown(part.text), _MRKDWN)


def _footer(part: Post) -> str:
    return "\n".join(line for row in read_footer(part) for line in write_lines(row.spans, _MRKDWN))


def _notification(part: Post) -> str:
    blocks = read_markdown(part.text) or read_footer(part)
    words = " ".join(block.text for block in blocks).split()
    return clip(" ".join(words), _NOTIFICATION_LIMIT, _text) or "…"


def _mrkdwn(text: str) -> Json:
    # Without `verbatim`, Slack turns a bare @channel into a mention.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _plain(text: str, limit: int) -> Json:
    inert = re.sub("<(?=[!@])", "<" + ZERO_WIDTH_SPACE, text)
    return {"type": "plain_text", "text": clip(inert, limit), "emoji": True}


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _text(text: str) -> str:
    # mrkdwn cannot escape a backtick; kept apart, stray ones at least open no code block.
    return _escape(text).replace("`", f"{ZERO_WIDTH_SPACE}`{ZERO_WIDTH_SPACE}")


def _code(code: str) -> str:
    return _text(code) if "`" in code else f"`{_escape(code)}`"


def _link(label: str, url: str) -> str:
    target = _escape(link_target(url))
    return f"<{target}>" if label == url else f"<{target}|{_text(label)}>"


def _fence(code: Code) -> str:
    return f"```\n{_escape(without_fences(code.text))}\n```"


_MRKDWN = Dialect(
    "*", "_", "~", _text, _code, _link, _fence, bullet="•", indent="    ", boundary=ZERO_WIDTH_SPACE
)
