"""Answers benchmark questions with the configured language model, beside the quoter.

python -m bench.written_answers DATA/doc2dial/questions.jsonl:20 DATA/off-topic/questions.jsonl:5 \\
    --documents DATA/doc2dial/articles.jsonl

The model comes from the DESKHAND_LLM_* settings. The answers go to bench/out/written.jsonl.
"""

import argparse
import json
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from bench.corpora import EVERYTHING, OUT, load
from bot.answers import Question
from bot.llm.provider import Completion, Prompt, Provider
from bot.llm.settings import WritingSettings
from deskhand.application import Application
from deskhand.evaluation.question_files import QuestionRow, read_questions
from deskhand.evaluation.scoring import Trial, figures_of
from deskhand.settings import load_settings


class RememberedReplies:
    """Asks the model once for each prompt, so that a changed check meets the same replies."""

    def __init__(self, provider: Provider, model: str, file: Path) -> None:
        self._provider, self._model, self._file = provider, model, file
        file.touch()
        with file.open(encoding="utf-8") as lines:
            self._known = {
                Prompt(**row["prompt"]): Completion(**row["reply"])
                for row in map(json.loads, lines)
                if row["model"] == model
            }

    def complete(self, prompt: Prompt, seconds: float) -> Completion:
        if prompt not in self._known:
            reply = self._known[prompt] = self._provider.complete(prompt, seconds)
            row = {"model": self._model, "prompt": asdict(prompt), "reply": asdict(reply)}
            with self._file.open("a", encoding="utf-8") as lines:
                print(json.dumps(row), file=lines)
        return self._known[prompt]

    def close(self) -> None:
        self._provider.close()


def sample(written: str) -> list[QuestionRow]:
    """FILE:COUNT gives that many questions, evenly spread over the file."""
    file, _, count = written.rpartition(":")
    rows = read_questions(Path(file))
    return list(rows[:: max(1, len(rows) // int(count))][: int(count)])


def report(quoted: Sequence[Trial], written: Sequence[Trial]) -> None:
    without, with_model = figures_of(quoted), figures_of(written)
    print(f"{'':<16}{'quoter':>10}{'model':>10}")
    for name, value in without.items():
        print(f"{name:<16}{value!s:>10}{with_model[name]!s:>10}")
    facts = [trial.answer.trace["writer"] for trial in written if "writer" in trial.answer.trace]
    print("Results:", dict(Counter(each.get("result", "nothing to read") for each in facts)))
    print("Searched again:", sum(bool(each["searches"]) for each in facts))
    for name in ("prompt_tokens", "reply_tokens"):
        print(f"Median {name}: {statistics.median(each[name] for each in facts):.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="+", metavar="FILE:COUNT")
    parser.add_argument("--documents", type=Path, required=True)
    parser.add_argument("--replies", type=Path, help="keep the raw replies here, and reuse them")
    options = parser.parse_args()
    settings = load_settings()
    if settings.llm_provider is None:
        raise SystemExit("No language model is set. See docs/written-answers.md.")
    chosen = {name: getattr(settings, name) for name in [*WritingSettings.model_fields, "threads"]}
    quoted, written = [], []
    with (
        load("written", options.documents, **chosen) as app,
        Application(app.settings.model_copy(update={"llm_provider": None})) as plain,
        (OUT / "written.jsonl").open("w", encoding="utf-8", buffering=1) as replies,
    ):
        plain.search = app.search
        if options.replies and app.provider:
            app.provider = RememberedReplies(app.provider, settings.llm_model, options.replies)
        engine = app.engine_for_measuring()
        for row in (row for each in options.questions for row in sample(each)):
            question = Question(row.text, row.history, EVERYTHING)
            quoted.append(Trial(row, plain.engine.answer(question)))
            written.append(Trial(row, answer := engine.answer(question)))
            facts = {
                "question": row.text,
                "relevant": row.relevant,
                "reference": row.answer,
                "quoter": quoted[-1].answer.outcome,
                "writer": answer.trace.get("writer"),
            }
            print(json.dumps(answer.to_json() | facts), file=replies)
    report(quoted, written)


if __name__ == "__main__":
    main()
