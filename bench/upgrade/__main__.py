"""An earlier release serves a team on both platforms, is killed, and this checkout takes over.

    python -m bench.upgrade [COMMIT] [--production]

The release comes from git history and runs on today's packages. The Slack app keeps the release's
scopes. Every stored value must survive the migrations, and every post and button must still work;
otherwise the exit code is 1. --production uses the servers in DESKHAND_TEST_DATABASE_URL and
DESKHAND_TEST_ELASTICSEARCH_URL.
"""

import argparse
import asyncio
import contextlib
import shutil
import sys
import tempfile
from pathlib import Path

import yaml
from sqlalchemy import MetaData, create_engine, make_url

from bench.tables import print_table
from bench.upgrade.installation import CHECKOUT, Installation, unpacked
from bench.upgrade.team import Team
from tests.servers.backend_fixtures import production_stores
from tests.servers.discord import DiscordServer
from tests.servers.slack import SlackServer

FIRST_RELEASE = "61ac573"


def stored_rows(url: str) -> dict[str, dict[tuple, dict]]:
    """By table and primary key, read without the product's code."""
    engine, schema = create_engine(url), MetaData()
    schema.reflect(engine)
    with engine.connect() as connection:
        found = {
            name: {
                tuple(row[column.name] for column in table.primary_key): dict(row)
                for row in connection.execute(table.select()).mappings()
            }
            for name, table in schema.tables.items()
            if name != "alembic_version"
        }
    engine.dispose()
    return found


def losses(before: dict, after: dict) -> list[str]:
    return [
        f"{table} {key}: {column} was {value!r:.60}"
        for table, rows in before.items()
        for key, row in rows.items()
        for column, value in row.items()
        if after.get(table, {}).get(key, {}).get(column, ...) != value
    ]


def database_url(home: Path, stores: dict[str, str]) -> str:
    if not stores:
        return f"sqlite:///{home / 'deskhand.db'}"
    url = make_url(stores["database_url"]).set(drivername="postgresql+psycopg")
    return url.render_as_string(hide_password=False)


async def upgrade(folder: Path, commit: str, stores: dict[str, str]) -> list[tuple[str, str]]:
    release = unpacked(commit, folder / "release")
    articles = shutil.copytree(release / "deskhand/sample/articles", folder / "help")
    manifest = yaml.safe_load((release / "deploy/slack-manifest.yaml").read_text())
    url, results = database_url(folder / "home", stores), []

    def note(what: str, faults: list[str]) -> None:
        results.append((what, "; ".join(faults)[:600] or "ok"))
        print(*results[-1], sep=": ", file=sys.stderr, flush=True)

    async with contextlib.AsyncExitStack() as stack:
        slack, discord = servers = [await SlackServer().start(), await DiscordServer().start()]
        slack.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
        slack.subscriptions = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        for server in (slack, discord):
            stack.push_async_callback(server.stop)
        installation = Installation(folder, release, servers, stores)
        stack.push_async_callback(installation.kill)
        team = Team(installation, articles)
        await installation.command("add", articles)
        await installation.command("add", release / "deskhand/sample/tickets.jsonl")
        await installation.start()
        await team.work()
        await installation.kill()
        backup = None if stores else await installation.command("backup", folder / "backup.db")
        before = stored_rows(url)
        filled = {table: len(rows) for table, rows in before.items() if rows}
        print("The release stored", filled, file=sys.stderr)

        installation.code = CHECKOUT
        await installation.command("sources")
        rows = f"{sum(filled.values())} rows in {len(filled)} tables keep every value"
        note(rows, losses(before, stored_rows(url)))
        await installation.start()
        for what, check in team.checks():
            try:
                await check()
                note(what, [])
            except AssertionError as error:
                note(what, [f"failed: {error}"])
        await installation.kill()
        if backup:
            await installation.command("restore", backup.strip())
            del before["leases"], before["jobs"], before["flags"]  # a restore starts these afresh
            note("The release's backup restores whole", losses(before, stored_rows(url)))
        if any(result != "ok" for _, result in results):
            print(installation.log.read_text(), file=sys.stderr)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit", nargs="?", default=FIRST_RELEASE)
    parser.add_argument("--production", action="store_true", help="PostgreSQL and Elasticsearch")
    options = parser.parse_args()
    stores = production_stores() if options.production else contextlib.nullcontext({})
    with tempfile.TemporaryDirectory() as folder, stores as settings:
        results = asyncio.run(upgrade(Path(folder), options.commit, settings))
    print_table(["After the upgrade", "Result"], results)
    sys.exit(any(result != "ok" for _, result in results))


if __name__ == "__main__":
    main()
