"""What the Slack app needs, and how an admin makes one."""

import json
from urllib.parse import quote

from bot.settings import Guide, Token

SCOPES = (
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "groups:history",
    "im:history",
    "reactions:read",
    "reactions:write",
)
GROUP_SCOPE = "usergroups:read"
OPTIONAL_SCOPES = {
    "files:read": "reading screenshots and logs",
    "users:read": "people's names, on cards and in the console",
    "channels:read": "public channels' names, on cards and in the console",
    "groups:read": "private channels' names, on cards and in the console",
    "mpim:history": "answers in group DMs, together with the event message.mpim",
}
_MESSAGES = [f"message.{kind}" for kind in ("channels", "groups", "im", "mpim")]

# deploy/slack-manifest.yaml is the same, for pasting by hand.
MANIFEST = {
    "display_information": {
        "name": "Deskhand",
        "description": "Answers questions from the help center, and cites what it used.",
    },
    "features": {
        "bot_user": {"display_name": "deskhand", "always_online": True},
        "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
    },
    "oauth_config": {"scopes": {"bot": [*SCOPES, GROUP_SCOPE, *sorted(OPTIONAL_SCOPES)]}},
    "settings": {
        "socket_mode_enabled": True,
        "token_rotation_enabled": False,
        "interactivity": {"is_enabled": True},
        "event_subscriptions": {
            "bot_events": ["app_mention", *_MESSAGES, "reaction_added", "reaction_removed"]
        },
    },
}

GUIDE = Guide(
    link="https://api.slack.com/apps?new_app=1&manifest_json="
    + quote(json.dumps(MANIFEST, separators=(",", ":")), safe=""),
    link_label="Create the Slack app",
    steps=(
        "Choose your workspace and create the app. Its settings are filled in.",
        "Under Basic Information > App-Level Tokens, make one with the scope connections:write.",
        "Under OAuth & Permissions, install the app to your workspace.",
    ),
    tokens=(
        Token(
            "slack_app_token", "App-level token", "It starts with xapp-, under Basic Information."
        ),
        Token("slack_bot_token", "Bot token", "It starts with xoxb-, under OAuth & Permissions."),
    ),
    letting_in="Type /invite @deskhand in a channel to have it listed here.",
)
