from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import AfterValidator, BaseModel, Field

from retrieval.languages import ENGLISH, MULTILINGUAL, Models, language_code

UserPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
"""A path in which `~` works."""


class RetrievalSettings(BaseModel):
    language: Annotated[str, AfterValidator(language_code)] = "en"
    embedding_model: str | None = None
    reranker_model: str | None = None
    heading_model: str | None = None
    runtime: Literal["auto", "onnx", "torch"] = "auto"
    device: str = "cpu"
    threads: int | None = Field(default=None, ge=1)
    cache: UserPath = Field(default_factory=lambda: user_cache_path("deskhand"))

    @property
    def default_models(self) -> Models:
        return ENGLISH if self.language == "en" else MULTILINGUAL

    @property
    def embedder(self) -> str:
        return _expanded(self.embedding_model or self.default_models.embedder)

    @property
    def reranker(self) -> str:
        return _expanded(self.reranker_model or self.default_models.reranker)

    @property
    def heading_embedder(self) -> str:
        """Empty for none."""
        chosen = self.heading_model or self.default_models.headings
        return "" if chosen == "off" else _expanded(chosen)

    @property
    def on_gpu(self) -> bool:
        return self.device != "cpu"


def _expanded(location: str) -> str:
    return str(Path(location).expanduser()) if location.startswith("~") else location
