from sqlalchemy import BigInteger
from sqlmodel import Field, SQLModel


class TokenDayRow(SQLModel, table=True):
    """The language model's tokens on one day in UTC, over all replicas."""

    __tablename__ = "token_days"

    day: str = Field(primary_key=True)
    tokens: int = Field(default=0, sa_type=BigInteger)
