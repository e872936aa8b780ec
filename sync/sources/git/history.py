"""When each text arrived on a branch, as far as its latest commits tell."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from storage.values import now
from sync.sources.git.command import Command, OverLimit
from sync.sources.git.remote import Remote

COMMITS = 500

_CHANGE = re.compile(r"(?m)^:\d+ \d+ (\w+) (\w+) ")
_LOG = ("--first-parent", "-m", "--raw", "--no-abbrev", "--no-renames", "--format=%x00%H %ct")


class History:
    def __init__(self, git: Command, remote: Remote, ref: str, commit: str) -> None:
        self._git, self._remote, self._ref, self._commit = git, remote, ref, commit

    def date_of(self, blob: str) -> datetime | None:
        return self._dates.get(blob)

    @cached_property
    def _dates(self) -> dict[str, datetime]:
        with suppress(OverLimit):  # The pages are worth more than their dates.
            self._remote.fetch(self._ref, f"--depth={COMMITS}", "--filter=blob:none")
            return self._from_log()
        return {}

    def _from_log(self) -> dict[str, datetime]:
        shallow = self._git.git_dir / "shallow"
        # A commit whose parents were not fetched seems to add every file.
        boundary = shallow.read_text().split() if shallow.exists() else []
        dates: dict[str, datetime] = {}
        log = self._git.run("log", *_LOG, self._commit, "--").decode(errors="replace")
        for entry in log.split("\0")[1:]:
            commit, _, seconds = entry.partition("\n")[0].partition(" ")
            if commit in boundary or not seconds.isdigit():
                continue
            date = datetime.fromtimestamp(min(int(seconds), now().timestamp()), UTC)
            changes = _CHANGE.findall(entry)
            # A text that leaves one path as it arrives at another was only moved.
            for blob in {new for _, new in changes} - {old for old, _ in changes}:
                dates.setdefault(blob, date)
        return dates
