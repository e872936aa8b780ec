"""The guided set-up and the settings, which only admins open."""
