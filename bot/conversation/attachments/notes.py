"""Tells the customer what became of their files."""

from bot.chat import Attachment, Message
from bot.markdown import gist, literal
from bot.phrases import Phrases


def notes_on(message: Message, phrases: Phrases) -> str:
    return "\n\n".join(filter(None, (_note(each, phrases) for each in message.attachments)))


def _note(attachment: Attachment, phrases: Phrases) -> str:
    name = literal(gist(attachment.name, 80))
    if attachment.problem:
        return phrases(attachment.problem, name=name)
    if attachment.is_message:
        return ""  # to the customer it is no file
    if not attachment.excerpt:
        return phrases("file_no_error", name=name)
    return phrases("file_read", name=name, text=literal(gist(attachment.excerpt, 240)))
