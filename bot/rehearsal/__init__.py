"""Puts a channel's past questions to the bot, without posting or counting anything."""
