"""Deskhand's command line beside the Haystack peer, both scored by the data's own scorer.

python -m bench.speed DATA [CORPUS ...] [--every N]

Both run on the same cores, one after the other, and neither caches answers. Deskhand has its
shipped weights. Its indexing time includes start-up and the loading of models; Haystack's does not.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from bench.commands import OUT, deskhand, fresh_home
from bench.corpora import documents_of
from bench.peer import install_peer, run_peer
from bench.tables import print_table
from deskhand.application import Application
from deskhand.settings import Settings

FILES = {
    "zulip-help": ["questions.jsonl"],
    "plausible-help": ["questions.jsonl"],
    "techqa": ["questions.jsonl"],
    "doc2dial": ["questions.jsonl", "followups.jsonl"],
}
FIGURES = ("hit@1", "hit@5", "precision", "coverage", "holds_answer", "p50_ms", "p95_ms")


def scored(data: Path, questions: Path, answers: Path) -> dict[str, Any]:
    command = [sys.executable, "-B", str(data / "score.py"), str(questions), str(answers)]
    return dict(json.loads(subprocess.check_output(command)))


def as_lines(home: Path, file: Path) -> Path:
    """The peer reads no folder, so it is given the articles as Deskhand cleaned them."""
    with Application(Settings(home=home)) as app:
        rows = [{"id": d.id, "title": d.title, "body": d.text} for _, d in app.library.documents()]
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file


def compare(data: Path, corpus: str, every: int, peer_python: Path) -> None:
    folder, articles = OUT / "speed" / corpus, documents_of(data / corpus)
    folder.mkdir(parents=True, exist_ok=True)
    sets = {name: (data / corpus / name).read_bytes().splitlines(True) for name in FILES[corpus]}
    for name, lines in sets.items():
        (folder / name).write_bytes(b"".join(lines[::every]))
    asked, theirs, ours = (folder / f"{name}.jsonl" for name in ("asked", "haystack", "deskhand"))
    asked.write_bytes(b"".join((folder / name).read_bytes() for name in sets))

    home = fresh_home(f"speed-{corpus}")
    our_seconds = deskhand(home, "add", articles).seconds
    if articles.is_dir():
        articles = as_lines(home, folder / "articles.jsonl")
    their_seconds = run_peer(peer_python, data, articles, asked, theirs)
    ours.write_text(deskhand(home, "ask", "--batch", asked).output)

    rows: list[list[object]] = []
    for name in sets:
        peer, own = (scored(data, folder / name, answers) for answers in (theirs, ours))
        rows.append([name, "Haystack", *(peer[figure] for figure in FIGURES)])
        rows.append([name, "Deskhand", *(own[figure] for figure in FIGURES)])
        ratios = [f"1/{peer[time] / own[time]:.1f}" for time in FIGURES[-2:]]
        rows.append([name, "ratio", *[None] * (len(FIGURES) - 2), *ratios])
    print_table([corpus, "", *FIGURES], rows)
    print(
        f"First indexing: Haystack {their_seconds:.1f} s with its model loaded, "
        f"`deskhand add` {our_seconds:.1f} s with start-up ({our_seconds / their_seconds:.2f}).\n",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("corpora", nargs="*", default=list(FILES))
    parser.add_argument("--every", type=int, default=1, help="ask every Nth question")
    options = parser.parse_args()
    peer_python = install_peer()
    deskhand(fresh_home("speed"), "doctor")  # downloads and converts the models
    for corpus in options.corpora:
        compare(options.data, corpus, options.every, peer_python)


if __name__ == "__main__":
    main()
