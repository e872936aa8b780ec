"""Opens a ticket in the team's helpdesk for each handover."""
