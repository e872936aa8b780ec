"""Measures the check on reference answers, as they are and with one fact changed.

python -m bench.claim_check DATA/mtrag-govt [--show]
"""

import argparse
import json
import random
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.claim_changes import CHANGES, HARDER, Material
from bot.llm.check import Check, CitedPassage, Failure
from bot.llm.grounding import STRICT, Grounding, Limits
from bot.llm.sentences import sentences_of
from deskhand.settings import Settings
from retrieval.models.loading import LazyEntailer
from retrieval.models.protocols import Entailer, Entailment
from retrieval.terms import Terms

UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Case:
    id: str
    change: str
    answer: str
    passages: tuple[CitedPassage, ...]
    conversation: str


class RememberedVerdicts:
    """A changed answer repeats most sentences of its original."""

    def __init__(self, entailer: Entailer) -> None:
        self._entailer = entailer
        self.known: dict[tuple[str, str], Entailment] = {}
        self.cpu_seconds = 0.0

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        if new := [pair for pair in pairs if pair not in self.known]:
            started = time.process_time()
            self.known.update(zip(new, self._entailer.judge(new), strict=True))
            self.cpu_seconds += time.process_time() - started
        return [self.known[pair] for pair in pairs]


def cases(folder: Path) -> Iterator[Case]:
    articles = {row["id"]: row for row in _rows(folder / "articles.jsonl")}
    questions = [row for row in _rows(folder / "questions.jsonl") if row.get("answer")]
    for question in questions:
        passages = tuple(CitedPassage(articles[name]["body"]) for name in question["relevant"])
        earlier = [turn["text"] for turn in question.get("history", []) if turn["role"] == "user"]
        turns = [*earlier, question["question"]]
        others = [other["answer"] for other in questions if other is not question]
        text = "\n".join(passage.text for passage in passages)
        answers = {UNCHANGED: question["answer"]}
        for change in (*CHANGES, *HARDER):
            chance = random.Random(f"{question['id']} {change.__name__}")
            answers[change.__name__] = change(Material(question["answer"], text, others, chance))
        for name, answer in answers.items():
            if answer:
                yield Case(question["id"], name, answer, passages, "\n".join(turns))


def failure_of(case: Case, check: Check) -> Failure | None:
    verdict = check.of(sentences_of(case.answer), case.passages, case.conversation)
    return verdict if isinstance(verdict, Failure) else None


def figures(results: Sequence[tuple[Case, Failure | None]]) -> dict[str, str]:
    passed = {case.id for case, failure in results if case.change == UNCHANGED and not failure}
    stopped = defaultdict(list)
    for case, failure in results:
        stopped[case.change].append((case.id in passed, failure is not None))
        if case.change in [change.__name__ for change in CHANGES]:
            stopped["all five"].append((case.id in passed, failure is not None))
    rows = {"unchanged, passed": _share([not stop for _, stop in stopped.pop(UNCHANGED)])}
    for name in [*(c.__name__ for c in CHANGES), "all five", *(c.__name__ for c in HARDER)]:
        # Stopping the change of an answer that is stopped anyway proves nothing.
        telling = [stop for original_passed, stop in stopped[name] if original_passed]
        everything = _share([stop for _, stop in stopped[name]])
        rows[f"{name}, stopped"] = f"{everything}; where the original passes {_share(telling)}"
    return rows


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / (len(outcomes) or 1):.1%} ({sum(outcomes)}/{len(outcomes)})"


def _rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--show", action="store_true", help="list the unchanged that are stopped")
    options = parser.parse_args()
    settings = Settings(threads=1)
    model = LazyEntailer(settings.nli_model, settings)
    model.judge([("ready", "ready")])
    verdicts = RememberedVerdicts(model)
    for name, limits in (("words", Limits()), ("full", Limits()), ("strict", STRICT)):
        entailer = None if name == "words" else verdicts
        check = Check(Grounding(Terms(), entailer, limits), english=True)
        started, in_the_model = time.process_time(), verdicts.cpu_seconds
        results = [(case, failure_of(case, check)) for case in cases(options.folder)]
        seconds = time.process_time() - started - (verdicts.cpu_seconds - in_the_model)
        print(f"\nDESKHAND_LLM_CHECK={name}")
        for row, figure in figures(results).items():
            print(f"  {row:<38}{figure}")
        print(f"  CPU time outside the NLI model: {1000 * seconds / len(results):.0f} ms each")
        for case, failure in results:
            if options.show and failure and case.change == UNCHANGED:
                print(f"  {failure.reason}: {failure.sentence}")
    each = 1000 * verdicts.cpu_seconds / len(verdicts.known)
    print(f"\nNLI model: {len(verdicts.known)} sentences, {each:.0f} ms of CPU time each")


if __name__ == "__main__":
    main()
