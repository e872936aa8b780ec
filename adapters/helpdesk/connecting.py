"""Signs in to the helpdesk that the settings name, with the credentials of its sources."""

from collections.abc import Iterator
from contextlib import contextmanager

from adapters.helpdesk.http import SingleTry
from adapters.helpdesk.intercom import IntercomHelpdesk
from adapters.helpdesk.zendesk import ZendeskHelpdesk
from bot.helpdesk.protocol import Helpdesk, HelpdeskRefused
from bot.settings import BotSettings
from storage.errors import DeskhandError
from sync.source import SourceFailed
from sync.sources.intercom import Intercom, IntercomSettings
from sync.sources.web import WebSourceType
from sync.sources.zendesk import Zendesk, ZendeskSettings


@contextmanager
def connect(settings: BotSettings) -> Iterator[Helpdesk]:
    try:
        if settings.helpdesk == "zendesk":
            zendesk = ZendeskSettings.model_validate(settings)
            with _http(Zendesk(), zendesk.zendesk_url or "", zendesk) as http:
                yield ZendeskHelpdesk(http, zendesk)
        else:
            intercom = IntercomSettings.model_validate(settings)
            with _http(Intercom(), intercom.intercom_url or Intercom.example, intercom) as http:
                yield IntercomHelpdesk(http, intercom)
    except SourceFailed as error:
        raise HelpdeskRefused(str(error)) from None


def _http(
    vendor: WebSourceType, address: str, settings: ZendeskSettings | IntercomSettings
) -> SingleTry:
    setting = f"DESKHAND_{vendor.name.upper()}_URL"
    try:
        return SingleTry(vendor.locate(address), settings, setting)
    except DeskhandError:
        raise HelpdeskRefused(
            f"{setting} is not a plain web address. Set it to one such as {vendor.example}."
        ) from None
