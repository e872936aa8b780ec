from retrieval import versions
from retrieval.writes import rows_of


def suspend(session, source, key, suspended=True):
    """As an agent's verdict does."""
    [row] = rows_of(session, source, [key]).values()
    versions.set_suspended(session, row.version, suspended)
