"""Every type of source. `--type` and the settings follow from this list."""

from adapters.history.channels import ChannelHistory
from adapters.history.export import SlackExport
from sync.sources import discourse, files, git, intercom, site, zendesk
from sync.sources.registry import Registry

SOURCES = Registry(
    files.Files(SlackExport()),
    site.Site(),
    git.Git(),
    zendesk.Zendesk(),
    intercom.Intercom(),
    discourse.Discourse(),
    ChannelHistory("slack", r"https://[\w.-]+\.slack\.com/(?:archives|client/\w+)/(\w+)"),
    ChannelHistory("discord", r"https://(?:\w+\.)?discord\.com/channels/\d+/(\d+)"),
)
