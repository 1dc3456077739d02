"""The user's pictures or rows, read once and kept in work/items/ for all later jobs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from selflabel.io.folder import Listing
from selflabel.io.versions import load_json

if TYPE_CHECKING:
    from selflabel.io.tables import Table


@dataclass(frozen=True)
class Items:
    name: str
    listing: Listing | None = None
    table: "Table | None" = None
    text_columns: tuple[str, ...] = ()

    @classmethod
    def load(cls, files: Any) -> "Items":
        """`files` has the paths `about` and `content`, as `read_items` wrote them."""
        about = load_json(files.about)
        if not about["is_table"]:
            return cls(about["name"], Listing.load(files.content))
        from selflabel.io.tables import Table  # jobs on pictures start faster without pandas

        return cls(about["name"], None, Table.load(files.content), tuple(about["text_columns"]))

    @cached_property
    def ids(self) -> list[str]:
        return self.table.ids if self.table else list(self.pictures)

    @cached_property
    def pictures(self) -> dict[str, str]:
        return self.listing.paths if self.listing else {}

    @property
    def levels(self) -> tuple[float, float] | None:
        return self.listing.levels if self.listing else None

    @property
    def numbered(self) -> bool:
        """Whether the ids are mere row numbers, which change when the table is sorted."""
        return self.table is not None and self.table.numbered

    @cached_property
    def row_checksums(self) -> list[str]:
        return self.table.row_checksums() if self.table else []

    def checksums_of(self, rows: list[int]) -> list[str]:
        """What is stored beside these items' ids: a checksum if they are row numbers, else ""."""
        return self.table.row_checksums(rows) if self.table and self.numbered else [""] * len(rows)


def results_folder(work_file: str | Path) -> Path:
    """results/NAME, from any file under its work/."""
    return next(each for each in Path(work_file).parents if each.name == "work").parent
