from pydantic import BaseModel, Field

from retrieval.settings import UserPath
from storage.settings import CommaList


class SyncSettings(BaseModel):
    sync_minutes: float = Field(
        default=15, gt=0, le=525_600, description="Minutes between two syncs of a source."
    )
    sync_retries: int = Field(
        default=4, ge=0, description="How often a request is repeated after a server error."
    )
    sync_retry_seconds: float = Field(
        default=0.5, ge=0, description="The wait before the first repeat; it doubles each time."
    )
    sync_timeout_seconds: float = Field(
        default=60, gt=0, description="How long a helpdesk or site may take over one response."
    )
    source_root: UserPath | None = Field(
        default=None, description="The folder whose contents may be added in the console."
    )
    source_private_hosts: CommaList = Field(
        default=(),
        description="Private hosts, addresses and networks that a source which was added in the "
        "console may reach.",
    )
    source_upload_mb: float = Field(
        default=100, gt=0, description="The largest file that may be uploaded in the console."
    )
    company_contacts: CommaList = Field(
        default=(),
        description="Your own e-mail addresses, phone numbers and IP addresses, which redaction "
        "keeps. A domain keeps only role addresses such as support@.",
    )

    @property
    def largest_upload(self) -> int:
        return int(self.source_upload_mb * 1_000_000)
