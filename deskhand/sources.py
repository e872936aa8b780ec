"""Every type of source. `--type` and the settings follow from this list."""

from sync.sources import discourse, files, git, intercom, site, zendesk
from sync.sources.registry import Registry

SOURCES = Registry(
    files.Files(),
    site.Site(),
    git.Git(),
    zendesk.Zendesk(),
    intercom.Intercom(),
    discourse.Discourse(),
)
