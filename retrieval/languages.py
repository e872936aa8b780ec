"""Which stemmer and models suit a language, and whether stored text is in that language."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Models:
    embedder: str
    reranker: str
    headings: str = ""


ENGLISH = Models(
    "ibm-granite/granite-embedding-30m-english",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
)
MULTILINGUAL = Models(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
)
# Vectors are stored under the bare name, so an embedder's pin may move only to the same weights.
REVISIONS = {
    ENGLISH.embedder: "9b5b096411652ec1189c68fcfb90d0a82c5b45af",
    ENGLISH.reranker: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    ENGLISH.headings: "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    MULTILINGUAL.embedder: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    MULTILINGUAL.reranker: "1427fd652930e4ba29e8149678df786c240d8825",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
}

MIXED = "multi"

_UNSTEMMED = "bg cs fa he hr ja ko lv ms pl sk sl th uk ur vi zh".split()  # noqa: SIM905

STEMMERS: dict[str, str | None] = {
    "ar": "arabic",
    "ca": "catalan",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "et": "estonian",
    "fi": "finnish",
    "fr": "french",
    "hi": "hindi",
    "hu": "hungarian",
    "hy": "armenian",
    "id": "indonesian",
    "it": "italian",
    "lt": "lithuanian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sr": "serbian",
    "sv": "swedish",
    "tr": "turkish",
} | dict.fromkeys([*_UNSTEMMED, MIXED])


def language_code(written: str) -> str:
    """`de`, `de-AT`, `de_DE.UTF-8` and `German` all give `de`."""
    lowered = written.strip().lower()
    aliases = {name: code for code, name in STEMMERS.items() if name}
    aliases |= {"nb": "no", "multilingual": MIXED}
    primary = lowered.replace("_", "-").partition("-")[0]
    code = aliases.get(primary, primary)
    if code not in STEMMERS:
        raise ValueError(
            f"use one of {', '.join(sorted(STEMMERS))} ({MIXED} serves any other, or a mix)"
        )
    return code


def language_warning(texts: Iterable[str], language: str) -> str | None:
    """Say so when a good part of the texts is in a language that the settings do not suit."""
    if language == MIXED:
        return None
    from py3langid import classify

    found = Counter(str(classify(text[:2000])[0]) for text in texts if len(text) >= 40)
    found["no"] += found.pop("nb", 0) + found.pop("nn", 0)
    total, suited = found.total(), found.pop(language, 0)
    if suited >= 0.75 * total:
        return None
    [(other, count)] = found.most_common(1)
    advice = other if count >= 0.75 * total and other in STEMMERS else MIXED
    return (
        f"{count} of {total} sampled documents seem to be in '{other}', but the models and "
        f"stemming are set for '{language}'. Set DESKHAND_LANGUAGE={advice} and run "
        "`deskhand reindex`."
    )
