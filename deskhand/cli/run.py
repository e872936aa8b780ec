"""`run` and `reindex`."""

from deskhand.cli.shell import application, say


def run() -> None:
    """Run the bots, the sync schedule and the web server until stopped."""
    import asyncio

    from deskhand.runtime.allocator import share_one_heap
    from deskhand.runtime.service import Service

    share_one_heap()
    with application(timestamps=True) as app:
        asyncio.run(Service(app).run_until_signalled())


def reindex() -> None:
    """Rebuild the search index from the database, while questions keep being answered."""
    with application() as app:
        say(f"Indexed {app.indexer.rebuild()} passages.")
