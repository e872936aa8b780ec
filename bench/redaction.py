"""Measure redaction on the model-labelled texts in redaction_set/.

    python bench/redaction.py [--mistakes] [--tickets FILE]

A text marks each value as ⟦kind|value⟧; the kind "keep" marks one that must survive. ‹hex:32›
stands for 32 seeded random characters, so that the files hold nothing shaped like a real key.

A value counts as caught only if no word of it is left. The held-out texts were fixed before the
rules last changed, and their misses were not read. The manual's Presidio column scores the odd
templates of presidio-research's synth_dataset_v2.json in the same way, with their people given as
known names. The even ones were used for tuning. Its addresses mix many countries' layouts.
"""

import argparse
import json
import random
import re
import string
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from retrieval.redaction import Redactor
from retrieval.redaction.spans import PLACEHOLDERS
from sync.source import Reply, Ticket
from sync.tickets import precedent_of

PARTS = ("tuning", "held_out")
COMPANY_CONTACTS = ("example.com", "+1 202 555 0100")
ALPHABETS = {
    "hex": "0123456789abcdef",
    "mixed": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase + string.digits,
    "digits": string.digits,
}
LABEL = re.compile(r"⟦([\w ]+)\|(.*?)⟧", re.DOTALL)
PLACEHOLDER = re.compile("|".join(map(re.escape, PLACEHOLDERS.values())))


@dataclass
class Score:
    labelled: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)
    mistakes: list[str] = field(default_factory=list)

    def add(self, marked: str, names: list[str], redactor: Redactor) -> None:
        """A value is caught only if no word of it is left."""
        output = redactor.redact(LABEL.sub(r"\2", marked), names).text
        harmless = words(LABEL.sub(lambda label: label[2] if label[1] == "keep" else " ", marked))
        left = words(PLACEHOLDER.sub(" ", output))
        leaked, lost = left - harmless, harmless - left
        for kind, value in LABEL.findall(marked):
            is_wrong = bool(words(value) & (lost if kind == "keep" else leaked))
            self.labelled[kind] += 1
            self.right[kind] += not is_wrong
            if is_wrong and kind != "keep":
                self.mistakes.append(f"missed {kind}: {output!r}")
        if lost:
            self.mistakes.append(f"over-redacted {list(lost)}: {output!r}")
        self.labelled.update(words=harmless.total(), texts=1)
        self.right.update(words=harmless.total() - lost.total(), texts=int(not lost))

    def caught(self, *kinds: str) -> str:
        return share(sum(self.right[k] for k in kinds), sum(self.labelled[k] for k in kinds))

    def lost(self, kind: str) -> str:
        return share(self.labelled[kind] - self.right[kind], self.labelled[kind])


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", text))


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "-"


def examples(part: str) -> Iterator[tuple[str, list[str]]]:
    generator = random.Random(part)
    path = Path(__file__).with_name("redaction_set") / f"{part}.jsonl"
    for line in path.read_text(encoding="utf-8").splitlines():
        example = json.loads(line)
        marked = re.sub(
            r"‹(\w+):(\d+)›",
            lambda match: "".join(generator.choices(ALPHABETS[match[1]], k=int(match[2]))),
            example["text"],
        )
        yield marked, example["names"]


def print_scores(redactor: Redactor, show_mistakes: bool) -> None:
    scores = [Score() for _ in PARTS]
    for part, score in zip(PARTS, scores, strict=True):
        for marked, names in examples(part):
            score.add(marked, names, redactor)
    kinds = [kind for kind in PLACEHOLDERS if any(s.labelled[kind] for s in scores)]
    rows = {f"Recall: {kind}": [s.caught(kind) for s in scores] for kind in kinds}
    rows["Recall: all of these"] = [s.caught(*PLACEHOLDERS) for s in scores]
    rows["Recall: other personal data"] = [s.caught("other") for s in scores]
    rows["Lost: values that must survive"] = [s.lost("keep") for s in scores]
    rows["Lost: harmless words"] = [s.lost("words") for s in scores]
    rows["Texts that lost a harmless word"] = [s.lost("texts") for s in scores]
    print("| Figure | Tuning | Held out |\n|---|---|---|")
    for figure, cells in rows.items():
        print(f"| {figure} | {' | '.join(cells)} |")
    if show_mistakes:
        for part, score in zip(PARTS, scores, strict=True):
            print(f"\n{part}:", *score.mistakes, sep="\n  ")


def print_cost(path: Path, redactor: Redactor) -> None:
    records = map(json.loads, path.read_text(encoding="utf-8").strip().split("\n"))
    tickets = [
        Ticket(r["id"], r["subject"], r["description"], (Reply(r["resolution"], by_agent=True),))
        for r in records
    ]
    started = time.process_time()
    precedents = [found for ticket in tickets if (found := precedent_of(ticket, redactor))]
    milliseconds = (time.process_time() - started) * 1000 / len(tickets)
    redactions = sum((precedent.redactions for precedent in precedents), Counter[str]())
    print(f"{len(precedents)} precedents of {len(tickets)} tickets, {milliseconds:.1f} ms CPU each")
    print(f"Redacted: {dict(redactions.most_common())}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure redaction.")
    parser.add_argument("--mistakes", action="store_true", help="list every miss and loss")
    parser.add_argument("--tickets", type=Path, help="time a JSON Lines ticket file instead")
    arguments = parser.parse_args()
    redactor = Redactor(COMPANY_CONTACTS)
    if arguments.tickets:
        print_cost(arguments.tickets, redactor)
    else:
        print_scores(redactor, arguments.mistakes)


if __name__ == "__main__":
    main()
