"""Block Kit as Slack treats it: its limits, whom it notifies, and what a reader sees."""

import html
import re

CONTROL = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")


class Refusal(Exception):
    """Becomes `{"ok": false, "error": ...}`."""


def check_blocks(blocks):
    _require(0 < len(blocks) <= 50)
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    _require(len(set(ids)) == len(ids) and all(0 < len(id_) <= 255 for id_ in ids))
    for block in blocks:
        match block["type"]:
            case "section":
                _check_text(block["text"], 3000)
            case "context":
                _require(0 < len(block["elements"]) <= 10)
                for element in block["elements"]:
                    _check_text(element, 3000)
            case "actions":
                actions = [button["action_id"] for button in block["elements"]]
                _require(0 < len(actions) <= 25 and len(set(actions)) == len(actions))
                for button in block["elements"]:
                    _require(button["type"] in ("button", "overflow"))
                    _require(len(button["action_id"]) <= 255)
                    _require(0 < len(labelled := button.get("options", [button])) <= 5)
                    for each in labelled:
                        _check_text(each["text"], 75, plain=True)
            case "input":
                _check_text(block["label"], 2000, plain=True)
                _require(len(block["element"].get("initial_value", "")) <= 3000)
            case _:
                _require(False)
    if sum(len(text["text"]) for text in _texts(blocks)) > 13_200:
        raise Refusal("msg_blocks_too_long")


def check_view(view):
    _check_text(view["title"], 24, plain=True)
    _require("submit" in view and len(view.get("private_metadata", "")) <= 3000)
    check_blocks(view["blocks"])


def pings(message):
    texts = _texts(message.get("blocks") or [])
    fallback = {"text": message.get("text") or "", "verbatim": not message.get("link_names")}
    found = []
    for text in [*texts, fallback]:
        found += re.findall(r"<(?:@|!subteam\^)(\w+)", text["text"])
        found += ["everyone" for _ in re.findall(r"<!(?:channel|here|everyone)", text["text"])]
        if text.get("type") != "plain_text" and not text.get("verbatim"):
            found += ["everyone" for _ in re.findall(r"@(?:channel|here|everyone)", text["text"])]
    return found


def buttons(blocks, kind="button"):
    rows = [block["elements"] for block in blocks if block["type"] == "actions"]
    return [element for row in rows for element in row if element["type"] == kind]


def show(reply, message):
    """Fill `reply` in with what a reader sees."""
    blocks = message.get("blocks") or []
    reply.raw = message
    reply.markup = "\n".join(text["text"] for text in _texts(blocks)) or message["text"]
    reply.links = [
        html.unescape(target)
        for target, _ in CONTROL.findall(reply.markup)
        if target[0] not in "@!"
    ]
    reply.buttons = [button["text"]["text"] for button in buttons(blocks)]
    reply.menu = [o["text"]["text"] for m in buttons(blocks, "overflow") for o in m["options"]]
    pieces = re.split(r"```\n?(.*?)\n?```|`([^`\n]+)`", reply.markup, flags=re.DOTALL)
    text = "".join(
        "" if piece is None else f"\0{piece.encode().hex()}\0" if position % 3 else piece
        for position, piece in enumerate(pieces)
    )
    text = re.sub(r"^> ", "", text, flags=re.MULTILINE)
    text = CONTROL.sub(lambda control: control[2] or control[1], text)
    for mark in (r"\*", "~", "_"):
        text = re.sub(rf"(?<!\w){mark}(\S(?:.*?\S)?){mark}(?!\w)", r"\1", text)
    text = re.sub(r"\0(\w*)\0", lambda code: bytes.fromhex(code[1]).decode(), text)
    reply.text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    reply.text = reply.text.replace("\u200b", "")
    return reply


def _texts(blocks):
    texts = []
    for block in blocks:
        if block["type"] == "section":
            texts.append(block["text"])
        elif block["type"] == "context":
            texts += block["elements"]
    return texts


def _check_text(text, limit, plain=False):
    _require(text["type"] == "plain_text" or (text["type"] == "mrkdwn" and not plain))
    _require(0 < len(text["text"]) <= limit)


def _require(condition):
    if not condition:
        raise Refusal("invalid_blocks")
