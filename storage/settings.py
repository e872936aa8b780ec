from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, SecretStr

PREFIX = "DESKHAND_"


def variable(name: str) -> str:
    return PREFIX + name.upper()


def split_commas(value: object) -> object:
    if isinstance(value, str):
        return tuple(item.strip() for item in value.split(",") if item.strip())
    return value


CommaList = Annotated[tuple[str, ...], BeforeValidator(split_commas)]
"""A setting written as `a,b,c`."""
AnyCase = BeforeValidator(lambda value: str(value).lower())


class StorageSettings(BaseModel):
    database_url: SecretStr | None = None
    lease_seconds: float = Field(default=30, ge=1)
