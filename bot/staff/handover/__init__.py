"""Fetching a person: the card, the webhook, the ticket, reminders, and relaying a DM."""
