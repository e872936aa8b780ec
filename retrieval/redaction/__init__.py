"""Replaces personal data and secrets in Markdown with placeholders such as [email]."""

from retrieval.redaction.redactor import Redactor, count_secrets, mask_secrets, secrets_in
from retrieval.redaction.spans import Redacted

__all__ = ["Redacted", "Redactor", "count_secrets", "mask_secrets", "secrets_in"]
