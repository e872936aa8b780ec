"""The pages of Notion's and Confluence's HTML exports, reduced to what their authors wrote."""

from urllib.parse import unquote

from lxml.html import HtmlElement

from sync.cleaning.elements import HEADINGS, words_of
from sync.cleaning.labels import label
from sync.cleaning.marks import sense_of, words_in

_PROPERTIES = "//header/table[@class='properties']//tr[th][td]"
_CRUMBS = "//div[@id='main-header']/div[@id='breadcrumb-section']//a"
_FOR_STAFF = {"internal", "private", "staff", "agent", "agents", "confidential", "owner", "by"}


def properties_in(root: HtmlElement) -> dict[str, str]:
    """Of a page in one of Notion's databases."""
    return {words_of(row.find("th")): _value(row.find("td")) for row in root.xpath(_PROPERTIES)}


def is_for_readers(property_name: str) -> bool:
    return not sense_of(property_name) and _FOR_STAFF.isdisjoint(words_in(property_name))


def breadcrumbs_in(root: HtmlElement) -> dict[str, str]:
    """The file and the title of each page above one of Confluence's."""
    return {unquote(each.get("href", "")): words_of(each) for each in root.xpath(_CRUMBS)[1:]}


def tidy_export(root: HtmlElement) -> None:
    if crumbs := root.xpath(_CRUMBS):
        _tidy_confluence(root, words_of(crumbs[0]))
    elif root.xpath("//article[header/h1[@class='page-title']]/div[@class='page-body']"):
        _tidy_notion(root)


def _value(cell: HtmlElement) -> str:
    if box := cell.xpath("string(.//@class[contains(., 'checkbox-o')])"):
        return "Yes" if "checkbox-on" in box else "No"
    chosen = cell.xpath("span[contains(@class, 'selected-value')]")
    return ", ".join(map(words_of, chosen or [cell]))


def _tidy_notion(root: HtmlElement) -> None:
    for row in root.xpath(_PROPERTIES):
        name, value = words_of(row.find("th")), _value(row.find("td"))
        if value and is_for_readers(name):
            line = row.makeelement("p")
            line.text = f"{name}: {value}"
            next(row.iterancestors("table")).addprevious(line)
    # A database's rows are pages of their own, and its table would show the withheld ones too.
    # The folds hold comments.
    for each in root.xpath(
        "//table[@class='properties' or @class='collection-content'] | //img[@class='icon']"
        " | //*[contains(@class, 'page-header-icon') or @class='page-cover-image']"
        " | //article/details | //article/header//details"
        " | //details[summary='Inline comments' or summary='Page comments']"
    ):
        each.drop_tree()
    # A toggle is written as a list of one item.
    for each in root.xpath("//ul[@class='toggle'] | //ul[@class='toggle']/li"):
        each.tag = "div"
    _demote(root.xpath("//div[@class='page-body']")[0])


def _tidy_confluence(root: HtmlElement, space: str) -> None:
    for title in root.xpath("//head/title | //h1[@id='title-heading']"):
        words = words_of(title).removeprefix(f"{space} : ")
        title.clear(keep_tail=True)
        title.text = words
    for each in root.xpath(
        "//div[@class='page-metadata'] | //div[@id='content']/div[contains(@class, 'pageSection')]"
        " | //div[contains(@class, 'plugin_attachments_container')]"
    ):
        each.drop_tree()
    for fold in root.xpath("//div[contains(@class, 'expand-container')][div[2]]"):
        label(fold, words_of(fold[0]))
        fold[0].drop_tree()
    for content in root.xpath("//div[@id='main-content']"):
        content.attrib.pop("id")
        _demote(content)


def _demote(content: HtmlElement) -> None:
    """Both editors call a section's heading level one, which would end the page's title."""
    if content.find(".//h1") is not None:
        for heading in list(content.iter(*HEADINGS[:-1])):
            heading.tag = HEADINGS[HEADINGS.index(heading.tag) + 1]
