"""Posting to the staff channel."""

from sqlmodel import Session

from bot.chat import Place, Post
from bot.markdown import link_to
from bot.settings import BotSettings
from bot.store.deliveries import enqueue
from bot.store.tables import ConversationRow


def tell_staff(
    session: Session,
    settings: BotSettings,
    post: Post,
    near: str | None = None,
    tag: str | None = None,
) -> bool:
    """Post on the platform `near` if it has a staff channel, else in every one. False if none."""
    channels = settings.staff_channels
    for platform in [near] if near and near in channels else channels:
        enqueue(session, platform, Place(channels[platform]), post, tag=tag)
    return bool(channels)


def where(conversation: ConversationRow) -> str:
    if conversation.direct:
        return "in a direct message"
    return link_to("open the thread", conversation.link)
