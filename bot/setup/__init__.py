"""The settings that admins choose in the console, and the names by which they choose."""
