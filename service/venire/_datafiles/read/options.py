"""What a caller may say about how a file is read, and how large it may be."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from venire._datafiles.read.file_record import TooLargeError
from venire._schema.config.tables import LimitsConfig

# Text packs to about a tenth. Far beyond that, a file holds nothing but repetition.
_MAX_PACKING_RATIO = 250
_ANY_RATIO_UP_TO_BYTES = 64 * 2**20


class SizeLimits(Struct, frozen=True, kw_only=True):
    """These hold for what a file unpacks to."""

    max_bytes: int = LimitsConfig().max_batch_bytes
    name: str = "max_batch_bytes"
    max_rows: int | None = None

    def check_bytes(self, size: int, *, packed_size: int | None = None) -> None:
        if size > self.max_bytes:
            cause = f"Unpacked, this is over the limit {self.name}, which is {self.max_bytes:,}."
            raise TooLargeError(cause, limit=self.name)
        if packed_size and size > max(_ANY_RATIO_UP_TO_BYTES, _MAX_PACKING_RATIO * packed_size):
            cause = f"This unpacks to over {_MAX_PACKING_RATIO} times its size. Send it unpacked."
            raise TooLargeError(cause, limit=self.name)

    def check_rows(self, rows: int) -> None:
        if self.max_rows is not None and rows > self.max_rows:
            cause = f"The limit max_batch_rows is {self.max_rows:,}, and this has more."
            raise TooLargeError(cause, limit="max_batch_rows")


class ReadOptions(Struct, frozen=True, kw_only=True):
    columns: Sequence[str] = ()  # each as FIELD=NAME
    rows: str | None = None  # the path to a JSON object's list, or a workbook's sheet
    labels_as: Mapping[str, str] = {}
    defaults: Mapping[str, object] = {}  # request fields, for rows that do not give their own
    encoding: str | None = None
    by: str | None = None  # columns, with commas, that must reach `metadata` as spelt here
    allow_malformed: bool = False
    limits: SizeLimits | None = None  # without them, only packed files have a limit

    @property
    def by_columns(self) -> tuple[str, ...]:
        """The whole of `by` comes first, since a column's own name may have a comma."""
        parts = (self.by, *map(str.strip, self.by.split(","))) if self.by else ()
        return tuple(dict.fromkeys(parts))
