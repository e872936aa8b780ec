"""The helpdesks in which a handover can open a ticket."""
