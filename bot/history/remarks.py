"""What a message in a thread between people is doing.

Its words alone tell, because an embedding of every sentence would make a year's history take hours.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from scipy import sparse
from scipy.special import softmax

from bot.conversation.intents.head import examples, fingerprint
from bot.conversation.intents.kinds import Intent
from bot.conversation.intents.logistic import fit_weights, ngrams
from retrieval.models.protocols import Vector
from retrieval.redaction.spans import PLACEHOLDERS

EXAMPLES = Path(__file__).with_name("remarks.toml")
PENALTY, BORROWED_SHARE = 0.02, 0.5
MOST_SENTENCES, LONGEST_SENTENCE = 12, 300
# Examples can cover small talk, but not what a product's users ask and are told.
_OPEN_ENDED = {"problem": 2, "answer": 1.7}

Role = Literal["opener", "asker", "helper"]
# Customers say much the same to a person as to the bot, so its examples serve here too.
_SAID_TO_THE_BOT: dict[Role, dict[Intent, str]] = {
    "opener": {
        **dict.fromkeys([Intent.QUESTION, Intent.PROBLEM, Intent.ACCOUNT], "problem"),
        **dict.fromkeys([Intent.CHATTER, Intent.GREETING, Intent.THANKS], "chatter"),
    },
    "asker": {
        Intent.SOLVED: "worked",
        Intent.FAILED: "failed",
        Intent.THANKS: "thanks",
        Intent.QUESTION: "detail",
        **dict.fromkeys([Intent.NOD, Intent.WAITING], "later"),
    },
    "helper": {},
}

_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_CALL = re.compile(r"\S{0,40}\b(?:meet\.google|zoom|teams\.microsoft|calendly)\.(?:com|us)/\S+")
_ADDRESS = re.compile(r"https?://\S+")
_ADDRESSING = re.compile(
    rf"(?im)(?:^(?:hi|hey|hello) )?{re.escape(PLACEHOLDERS['name'])} ?[,:]?|[*_]"
)
_SAYS_SOMETHING = re.compile(r"[^\W\d]|[\u2600-\u27bf\U0001f300-\U0001faff]")
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])\s+|\n")


@dataclass(frozen=True)
class Remark:
    sentence: str
    chances: Mapping[str, float]
    """By the kinds in remarks.toml."""

    @property
    def kind(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)


def remarks_in(text: str, role: Role) -> list[Remark]:
    """One for each sentence outside code and quotes."""
    kinds, weights = _model(role)
    prose = _ADDRESS.sub("link", _CALL.sub("meeting", _CODE.sub("\n", text)))
    own = "\n".join(line for line in prose.splitlines() if not line.startswith(">"))
    parts = (each.strip().rstrip(".") for each in _SENTENCE_END.split(_ADDRESSING.sub("", own)))
    said, half = [each for each in parts if _SAYS_SOMETHING.search(each)], MOST_SENTENCES // 2
    remarks, lean = [], np.log([_OPEN_ENDED.get(kind, 1) for kind in kinds])
    for sentence in said if len(said) <= MOST_SENTENCES else said[:half] + said[-half:]:
        chances = softmax(ngrams(sentence[:LONGEST_SENTENCE]) @ weights + lean).tolist()
        remarks.append(Remark(sentence, dict(zip(kinds, chances, strict=True))))
    return remarks


def shows_how(text: str) -> bool:
    return bool(_CODE.search(text))


def rules() -> str:
    """Changes with the examples."""
    return fingerprint(EXAMPLES.read_text(encoding="utf-8"))


@cache
def _model(role: Role) -> tuple[list[str], Vector]:
    own = tomllib.loads(EXAMPLES.read_text(encoding="utf-8"))[role]
    kinds, borrowed = list(own), _SAID_TO_THE_BOT[role]
    rows = [(text, kind, 1.0) for kind in kinds for text in own[kind].strip().splitlines()]
    rows += [
        (each.text, borrowed[each.intent], BORROWED_SHARE)
        for each in examples()
        if each.intent in borrowed
    ]
    inputs = sparse.vstack([sparse.csr_array([ngrams(text)]) for text, _, _ in rows], "csr")
    labels = np.eye(len(kinds), dtype=np.float32)[[kinds.index(kind) for _, kind, _ in rows]]
    shares = np.array([[share] for *_, share in rows], np.float32)
    return kinds, fit_weights(inputs, labels, shares, PENALTY)
