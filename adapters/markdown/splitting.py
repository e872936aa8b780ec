"""Cut a post into parts that each fit one message."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from adapters.markdown.blocks import Block, Code, StyledText, read_footer, read_markdown
from adapters.markdown.commonmark import write_markdown
from bot.chat import Post

_Fits = Callable[[Sequence[Block]], bool]


def split_post(post: Post, limit: int, fits: Callable[[Post], bool]) -> list[Post]:
    """`fits` renders a part as it will be sent, so escapes are counted. None exceeds `limit`."""
    if fits(post):
        return [post]
    blocks = read_markdown(post.text)
    if not fits(replace(post, text="")):
        blocks += read_footer(post)
        post = replace(post, references=(), footnote="")

    def fit_as(template: Post) -> _Fits:
        return lambda some: (
            sum(len(block.text) for block in some) <= limit
            and fits(replace(template, text=write_markdown(some)))
        )

    *parts, last = list(_pack(blocks, fit_as(Post("")))) or [[]]
    if not fit_as(post)(last):
        # The sources take the closing lines with them, if any fit.
        staying = len(last) - _most(len(last) - 1, lambda count: fit_as(post)(last[-count:]))
        parts += _pack(last[:staying], fit_as(Post("")))
        last = last[staying:]
    first, *others = [
        *(Post(write_markdown(part)) for part in parts),
        replace(post, text=write_markdown(last), pings_on_call=False),
    ]
    return [replace(first, pings_on_call=post.pings_on_call), *others]


def _pack(blocks: list[Block], fits: _Fits) -> Iterator[list[Block]]:
    while blocks:
        part, blocks = _next_part(blocks, fits)
        if write_markdown(part).strip():
            yield part


def _next_part(blocks: list[Block], fits: _Fits) -> tuple[list[Block], list[Block]]:
    count = _most(len(blocks), lambda count: fits(blocks[:count]))
    part, rest = blocks[:count], blocks[count:]
    if not rest or fits(rest[:1]):
        return part, rest
    # Only a block that fits no message is cut.
    long = rest[0]
    room = _most(len(long.text), lambda end: fits([*part, _slice(long, 0, end)]))
    if not room:
        return (part, rest) if part else ([], [_unlinked(long), *rest[1:]])
    for separator in ("\n",) if isinstance(long, Code) else ("\n", ". ", "。", " "):
        found = long.text.rfind(separator, 0 if isinstance(long, Code) else room // 2, room)
        end = found + len(separator.rstrip())
        if found > 0 and fits([*part, _slice(long, 0, end)]):
            return [*part, _slice(long, 0, end)], [_slice(long, found + len(separator)), *rest[1:]]
    if part:
        return part, rest
    return [_slice(long, 0, room)], [_slice(long, room), *rest[1:]]


def _most(available: int, fits: Callable[[int], bool]) -> int:
    """A count that was seen to fit while the next did not, or 0."""
    return bisect_left(range(1, available + 1), True, key=lambda count: not fits(count))


def _slice(block: Block, start: int, end: int | None = None) -> Block:
    if isinstance(block, Code):
        return replace(block, text=block.text[start:end])
    spans, offset = [], 0
    for span in block.spans:
        if end is not None and offset >= end:
            break
        if text := span.text[max(start - offset, 0) : None if end is None else end - offset]:
            spans.append(replace(span, text=text))
        offset += len(span.text)
    return replace(block, spans=tuple(spans), marker="" if start else block.marker)


def _unlinked(block: Block) -> Block:
    """Not even a letter fits, so the block opens with a link whose URL fills a message."""
    assert not isinstance(block, Code)
    link, *rest = block.spans
    text = link.text if link.text == link.url else f"{link.text} {link.url}"
    return replace(block, spans=(StyledText(text), *rest))
