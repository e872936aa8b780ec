"""Small steps that the rules over a tree share."""

from lxml.html import HtmlElement

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def words_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().replace("\u200b", "").split())


def caption(near: HtmlElement, words: str) -> HtmlElement:
    """A line in bold that announces what follows it. In a sentence, it stays in the line."""
    line = near.makeelement("span" if near.tag == "span" else "p")
    bold = near.makeelement("b")
    bold.text = words if words.endswith(("?", "!", ".", ":")) else f"{words}:"
    bold.tail = " "
    line.append(bold)
    return line


def put_first(parent: HtmlElement, child: HtmlElement) -> None:
    child.tail, parent.text = (child.tail or "") + (parent.text or ""), None
    parent.insert(0, child)
