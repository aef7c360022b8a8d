"""How much work one request may ask for."""

from typing import NamedTuple

MAX_FILES = 1_000
MAX_FIELD_BYTES = 1_000_000


class Limits(NamedTuple):
    megabytes: int = 256
    steps: int = 2_000_000

    @property
    def upload_bytes(self) -> int:
        return self.megabytes * 10**6

    @property
    def too_large(self) -> str:
        return (
            f"The files are over the limit of {self.megabytes:,} MB. Start the page with a higher "
            '--max-upload, or use "pfschemes verify", which has none.'
        )
