"""Posts and forms as Discord's content, buttons and modals."""

import re

import discord
import regex

from adapters.markdown.blocks import Code, read_footer, read_markdown, read_plain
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
from bot.chat import ChatRefused, Form, Post

_MESSAGE_LIMIT = 2000
# Any part may turn out to answer /ask, and then has the question above it.
_PART_LIMIT = _MESSAGE_LIMIT - 150
_QUESTION_LIMIT = 600
_QUESTION_MARK = "> **/ask** "
_MOST_ROWS = _BUTTONS_IN_A_ROW = 5
_MOST_FIELDS = 5


def split(post: Post) -> list[Post]:
    return split_post(post, _PART_LIMIT, lambda part: length(content(part)) <= _PART_LIMIT)


def content(part: Post, question: str = "") -> str:
    body = write_blocks(read_markdown(part.text), _DISCORD)
    footer = [
        f"-# {line}" for row in read_footer(part) for line in write_lines(row.spans, _DISCORD)
    ]
    text = "\n\n".join(filter(None, [body, "\n".join(footer)])).strip() or "…"
    room = min(_MESSAGE_LIMIT - length(text) - 2, _QUESTION_LIMIT)
    if question and room > len(_QUESTION_MARK):
        return f"{clip(question, room, _quoted)}\n\n{text}"
    return text


def shows_question(sent: str) -> bool:
    return sent.startswith(_QUESTION_MARK)


def view(part: Post) -> discord.ui.View:
    rows = part.button_rows(_BUTTONS_IN_A_ROW)
    if len(rows) > _MOST_ROWS:
        most = _MOST_ROWS * _BUTTONS_IN_A_ROW
        raise ChatRefused(f"Discord shows at most {most} buttons under a message.")
    buttons = discord.ui.View(timeout=None)
    for at, row in enumerate(rows):
        for button in row:
            label = clip(button.label, 80)
            buttons.add_item(discord.ui.Button(label=label, custom_id=button.action, row=at))
    # Clicks are routed by their id alone. A stopped view is sent, but not kept in memory.
    buttons.stop()
    return buttons


def modal(form: Form) -> discord.ui.Modal:
    if len(form.fields) > _MOST_FIELDS:
        raise ChatRefused(f"Discord shows at most {_MOST_FIELDS} fields in a form.")
    dialog = discord.ui.Modal(title=clip(form.title, 45), custom_id=form.action)
    for field in form.fields:
        box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=field.name,
            style=discord.TextStyle.paragraph,
            default=clip(field.value, 4000) or None,
        )
        dialog.add_item(discord.ui.Label(text=clip(field.label, 45), component=box))
    dialog.stop()
    return dialog


def thread_name(title: str) -> str:
    return clip(" ".join(title.split()), 100, _without_mentions) or "💬"


def _quoted(question: str) -> str:
    return _QUESTION_MARK + " ".join(write_lines(read_plain(question), _DISCORD))


def _without_mentions(text: str) -> str:
    """`allowed_mentions` stops the ping; this stops the text from looking like one."""
    return re.sub(r"(?<=<)@|@(?=everyone|here)", "@" + ZERO_WIDTH_SPACE, text)


def _text(text: str) -> str:
    return _without_mentions(re.sub(r"[\\`*_~|<]|(?<=\])\(", r"\\\g<0>", text))


def _line(line: str) -> str:
    return re.sub(r"^(\d+(?=\. )|(?=[-#>]))", r"\1\\", line)


def _code(code: str) -> str:
    if "`" in code:
        return f"`` {re.sub('`(?=`)', '`' + ZERO_WIDTH_SPACE, code)} ``"
    return f"`{code}`"


def _link(label: str, url: str) -> str:
    # The angle brackets stop a preview.
    target = f"<{link_target(url)}>"
    if url.lower().startswith("mailto:"):
        address = url[len("mailto:") :]
        return _text(label if label == address else f"{label} ({address})")
    # With an emoji in its label, Discord shows the link's markup.
    label = " ".join(_EMOJI.sub(" ", label).split()) or url
    if label == url:
        return target
    if "://" in label:
        # Discord will not hide one address behind another.
        return f"{_text(label)} ({target})"
    # Backslashes show inside a label, so what would end it is swapped instead.
    return f"[{_without_mentions(label.translate(_IN_A_LABEL))}]({target})"


def _fence(code: Code) -> str:
    return f"```{code.language}\n{without_fences(code.text)}\n```"


_EMOJI = regex.compile(
    r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\u20e3\ufe0f]\u200d?"
    r"|(?<!\w):[a-z_]+:(?!\w)"
)
_IN_A_LABEL = str.maketrans("[]`\\", "()'⧵")
_DISCORD = Dialect("**", "*", "~~", _text, _code, _link, _fence, _line)
