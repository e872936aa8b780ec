import re

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from adapters.discord import rendering as discord_rendering
from adapters.markdown.blocks import read_markdown
from adapters.markdown.commonmark import write_markdown
from adapters.slack import rendering as slack_rendering
from bot.chat import Button, Post, Reference
from tests.servers import discord_messages, slack_blocks

URL = "https://example.com/a"
STEPS = "1. Open\n2. Run\n\n```sh\nls *.csv > out\n```\n\n3. Check"
NESTED_STEPS = "1. Open\n1. Run\n   ```sh\n   ls *.csv > out\n   ```\n1. Check"
TABLE = f"| Plan | Seats | Notes |\n|---|---|---|\n| Free | 1 | |\n| Team | 5 | [More]({URL}) |"

# Markdown, then what Slack and Discord are sent.
EXAMPLES = {
    "bold link": (f"**[A > B]({URL})**", f"*<{URL}|A &gt; B>*", f"**[A > B](<{URL}>)**"),
    "emoji in a link": (f"[🚀 Start]({URL})", f"<{URL}|🚀 Start>", f"[Start](<{URL}>)"),
    "link of bold": (f"[**Go**]({URL})", f"*<{URL}|Go>*", f"**[Go](<{URL}>)**"),
    "heading": ("## Export\nFirst\nline", "*Export*\n\nFirst line", "**Export**\n\nFirst line"),
    "styles": ("*a* ~~b~~ **c *d* e**", "_a_ ~b~ *c _d_ e*", "*a* ~~b~~ **c *d* e**"),
    "bold in a word": ("点**设置**键", "点\u200b*设置*\u200b键", "点**设置**键"),
    "steps": (
        STEPS,
        "1. Open\n2. Run\n```\nls *.csv &gt; out\n```\n3. Check",
        "1. Open\n2. Run\n```sh\nls *.csv > out\n```\n3. Check",
    ),
    "nested list": ("1. A\n   - b\n2. C", "1. A\n    • b\n2. C", "1. A\n   - b\n2. C"),
    "table": (
        TABLE,
        f"• Plan: *Free* · Seats: 1\n• Plan: *Team* · Seats: 5 · Notes: <{URL}|More>",
        f"- Plan: **Free** · Seats: 1\n- Plan: **Team** · Seats: 5 · Notes: [More](<{URL}>)",
    ),
    "image": (f"![The menu]({URL})", f"🖼 <{URL}|The menu>", f"🖼 [The menu](<{URL}>)"),
    "html": ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;", "\\<b>a\\</b>"),
    "quote": ("> Note\\\n> this", "> Note\n> this", "> Note\n> this"),
    "bare url": (f"At {URL}_b_c.", f"At <{URL}_b_c>.", f"At <{URL}_b_c>."),
    "relative link": ("[Billing](/billing)", "Billing", "Billing"),
    "mail": ("[Us](mailto:a@example.com)", "<mailto:a@example.com|Us>", "Us (a@example.com)"),
    "literal marks": ("\\# a_b `x<y`", "# a_b `x&lt;y`", "\\# a\\_b `x<y`"),
}


def on_slack(post):
    return slack_rendering.message(post)["blocks"][0]["text"]["text"]


@pytest.mark.parametrize(("markdown", "slack", "discord"), EXAMPLES.values(), ids=EXAMPLES)
def test_markdown_reads_well(markdown, slack, discord):
    # The second form is what a part of a long post is stored as.
    for text in (markdown, write_markdown(read_markdown(markdown))):
        assert on_slack(Post(text)) == slack
        assert discord_rendering.content(Post(text)) == discord


def test_code_inside_a_step_reads_like_code_between_steps():
    assert on_slack(Post(NESTED_STEPS)) == on_slack(Post(STEPS))


@pytest.fixture(params=[slack_rendering, discord_rendering], ids=["slack", "discord"])
def split(request):
    return request.param.split


def test_post_that_fits_is_left_alone(split):
    assert split(Post(STEPS)) == [Post(STEPS)]


def test_steps_keep_their_numbers_across_parts(split):
    parts = split(Post("1. Do this step with care, then go on.\n" * 200))
    numbers = [block.marker for part in parts for block in read_markdown(part.text)]
    assert len(parts) > 1
    assert numbers == [f"{number}." for number in range(1, 201)]


def test_prose_is_cut_between_sentences_and_code_that_fits_stays_whole(split):
    code = "```\n" + "line\n" * 200 + "```"
    *prose, last = split(Post("This is one whole sentence. " * 205 + f"\n\n{code}"))
    assert all(part.text.endswith("sentence.") for part in prose)
    assert last.text.endswith(code)


def test_sources_too_many_for_one_message_all_arrive(split):
    references = tuple(Reference(n, "A long title " * 5, f"{URL}/{n}") for n in range(60))
    parts = split(Post("Yes.", references, buttons=(Button("a", "A"),)))
    assert re.findall(r"/a/(\d+)", " ".join(p.text for p in parts)) == list(map(str, range(60)))
    assert parts[-1].buttons


def test_link_longer_than_a_message_is_cut_like_text(split):
    parts = split(Post(f"[Open]({URL}?{'q' * 5000})"))
    assert sum(block.text.count("q") for p in parts for block in read_markdown(p.text)) == 5000


PIECES = [
    *"*_~`|<>&\\[]()#-@!\n\t ",
    *["**", "```", "\n```\n", "\n````py\n", "\n\n", "\n- ", "\n  - ", "\n7. ", "\n> ", "\n    "],
    *["@everyone", "@here", "<!channel>", "<@U1>", "<@&1>", "<@1>", "&lt;!here&gt;", "&#64;here"],
    *[f"[a]({URL})", "](!channel)", f"![b]({URL})", f" {URL}?a=1&b=<2> ", f"\n\n{TABLE}\n\n"],
    *["word ", "A sentence. ", "🙂", "字"],
]
snippets = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8).map("".join)
runs = st.builds(
    lambda text, size: text * (size // (len(text) or 1)), snippets, st.integers(0, 2500)
)
markdown = st.lists(snippets | runs, min_size=1, max_size=4).map("".join)
references = st.builds(Reference, st.integers(1, 9), snippets, snippets | st.just(URL), snippets)
posts = st.builds(Post, markdown, st.lists(references, max_size=3).map(tuple), snippets | runs)


@seed(2027)
@settings(max_examples=40, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(posts, snippets)
def test_any_markdown_fits_both_platforms_and_mentions_nobody(post, question):
    for part in slack_rendering.split(post):
        message = slack_rendering.message(part, "key")
        slack_blocks.check_blocks(message["blocks"])
        assert slack_blocks.pings(message) == []
        sections = [block["text"]["text"] for block in message["blocks"] if "text" in block]
        assert all(section.count("```") % 2 == 0 for section in sections)
    for part in discord_rendering.split(post):
        content = discord_rendering.content(part, question)
        discord_messages.check_message({"content": content})
        assert len(re.findall("^```", content, re.MULTILINE)) % 2 == 0
        # Code and addresses are sent as they are; `allowed_mentions` covers them.
        prose = discord_messages.INLINE.sub(lambda found: found[4] or found[5] or " ", content)
        assert discord_messages.pings({"content": prose}) == []
