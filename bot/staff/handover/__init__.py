"""Fetching a person: the card, the webhook, reminders, and relaying a direct message."""
