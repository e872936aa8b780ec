"""The `deskhand` command. Commands import what they need when they run, so --help is instant."""

from typing import Annotated

import typer

from deskhand.cli import ask, backup, demo, erase, evaluate, knowledge, rehearse, report, run, teach

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"deskhand {version('deskhand')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Answers customers in Slack and Discord from your help center, and cites what it used."""


app.command()(demo.demo)
app.command(cls=knowledge.AddCommand)(knowledge.add)
app.command()(knowledge.sources)
app.command()(knowledge.remove)
app.command()(knowledge.sync)
app.command()(knowledge.documents)
app.command()(run.reindex)
app.command()(ask.ask)
app.command()(ask.why)
app.command("eval")(evaluate.evaluate)
app.command()(rehearse.rehearse)
app.command()(teach.teach)
app.command()(teach.wordings)
app.command()(run.run)
app.command()(run.sign_in)
app.command()(report.report)
app.command()(erase.erase)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(run.doctor)


def main() -> None:
    app(prog_name="deskhand")
