# Paste at https://api.slack.com/apps, under Create New App > From a manifest. See docs/slack.md.
display_information:
  name: Deskhand
  description: Answers questions from the help center, and cites what it used.
features:
  bot_user:
    display_name: deskhand
    always_online: true
  app_home:
    # These two let people send the bot direct messages.
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - chat:write
      - groups:history
      - im:history
      - reactions:read
      - reactions:write
      - usergroups:read # only if DESKHAND_SLACK_STAFF names a user group
      # The rest are optional. `deskhand doctor` says what each one turns on.
      - channels:read
      - files:read
      - groups:read
      - mpim:history
      - users:read
settings:
  socket_mode_enabled: true
  token_rotation_enabled: false
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - reaction_added
      - reaction_removed
