"""Changes to who is staff, on call or an admin."""

from collections.abc import Collection, Mapping

from bot.chat import Listed
from bot.setup.stored import ChangeRefused, Edit, entries

ROLES = {"staff": "staff", "on_call": "on call", "admins": "an admin"}

Grant = tuple[str, str]
"""A role, and the id of a person or group."""


def change_team(
    platform: str, ticked: Collection[Grant], seen: Collection[Grant], known: Mapping[str, Listed]
) -> Edit:
    """Only what differs from `seen` changes, so a colleague's change meanwhile stays."""

    def edit(stored: Mapping[str, str]) -> tuple[dict[str, str], str]:
        values, said = {}, []
        for role, words in ROLES.items():
            members = entries(stored.get(f"{platform}_{role}", ""))
            for id_ in sorted(i for r, i in {*ticked} ^ {*seen} if r == role):
                who = known.get(id_, Listed(id_, id_, "person"))
                if (role, id_) in seen:
                    if members.pop(id_, None):
                        said.append(f"{who.name} is no longer {words}.")
                elif id_ not in members:
                    if id_ not in known or (role == "admins" and who.kind != "person"):
                        raise ChangeRefused(f"{who.name} cannot be {words}. Search by name again.")
                    members[id_] = id_
                    said.append(f"{who.name} is {words}.")
            values[f"{platform}_{role}"] = ",".join(members)
        return values, " ".join(said)

    return edit
