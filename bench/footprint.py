"""Start-up time, and the memory of `deskhand run` while it serves techqa. Linux only.

python -m bench.footprint DATA

Each time is the median of five new processes. Memory is the peak over techqa's 240 questions.
"""

import argparse
import re
import secrets
import statistics
import subprocess
import sys
import threading
from pathlib import Path

import httpx

from bench.commands import DESKHAND, environment, timed
from bench.corpora import load
from bench.tables import print_table
from deskhand.evaluation.question_files import read_questions

REPEATS = 5


def start_up(home: Path, question: str) -> None:
    commands = {
        "import sentence_transformers": (sys.executable, "-c", "import sentence_transformers"),
        "deskhand ask": (*DESKHAND, "ask", question),
        "deskhand --help": (*DESKHAND, "--help"),
    }
    rounds = [[timed(home, *words).seconds for words in commands.values()] for _ in range(REPEATS)]
    medians = [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
    print_table(
        ["new process", "median seconds", "ratio"],
        [[n, f"{s:.2f}", f"{s / medians[0]:.2f}"] for n, s in zip(commands, medians, strict=True)],
    )


def peak_megabytes(home: Path, questions: list[str]) -> float:
    token = secrets.token_hex(16)
    settings = {"DESKHAND_HTTP_PORT": "0", "DESKHAND_API_TOKEN": token}
    with subprocess.Popen(
        [*DESKHAND, "run"],
        cwd=home,
        env=environment(home) | settings,
        stderr=subprocess.PIPE,
        text=True,
    ) as service:
        try:
            log = service.stderr or iter(())
            ready = next(line for line in log if "Ready: " in line)
            threading.Thread(target=list, args=[log], daemon=True).start()
            [url] = re.findall(r"http://[\d.:]+", ready)[:1]
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as api:
                for question in questions:
                    api.post("/api/ask", json={"question": question}).raise_for_status()
            status = Path(f"/proc/{service.pid}/status").read_text()
        finally:
            service.terminate()
            service.wait()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder = parser.parse_args().data / "techqa"
    questions = [row.text for row in read_questions(folder / "questions.jsonl")]
    with load("footprint", folder / "articles.jsonl") as app:
        home = app.settings.home
    start_up(home, questions[0])
    peak = peak_megabytes(home, questions)
    print(f"`deskhand run` peaked at {peak:.0f} MB over {len(questions)} questions.\n")


if __name__ == "__main__":
    main()
