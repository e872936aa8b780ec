"""What is masked in the words that agents send to customers, and telling them so."""

from collections.abc import Collection
from dataclasses import dataclass

from retrieval.documents import digest
from retrieval.redaction import mask_secrets, secrets_in
from retrieval.redaction.spans import PLACEHOLDERS
from storage.values import storable


@dataclass(frozen=True)
class Sensitive:
    value: str
    placeholder: str

    @property
    def key(self) -> str:
        """Names it in a form, without repeating it."""
        return digest(self.value)[:12]


@dataclass(frozen=True)
class Masked:
    texts: list[str]
    note: str
    """To follow the action's summary. Empty if nothing was masked."""


def sensitive_in(*texts: str, public: Collection[str] = ()) -> list[Sensitive]:
    """Without what stands in the `public` texts, which customers are given already."""
    known = {value for text in public for value in secrets_in(text)}
    found = {value: kind for text in texts for value, kind in secrets_in(storable(text)).items()}
    return [Sensitive(v, PLACEHOLDERS[kind]) for v, kind in found.items() if v not in known]


def masked(*texts: str, public: Collection[str] = (), keep: Collection[str] = ()) -> Masked:
    """`keep` holds the keys of what the agent chose to keep."""
    hidden = [each for each in sensitive_in(*texts, public=public) if each.key not in keep]
    kept = {each.value for each in sensitive_in(*texts)} - {each.value for each in hidden}
    placeholders = " and ".join(dict.fromkeys(each.placeholder for each in hidden))
    note = f" Part of it was masked: customers read {placeholders} there." if hidden else ""
    return Masked([mask_secrets(storable(text), kept).strip() for text in texts], note)
