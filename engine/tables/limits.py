"""The most input that is read. A province's ten years are about 5 million rows and 600 MB."""

from engine.problems import Place, Refusal
from engine.tables.problems import TableProblem

MEGABYTE = 1_000_000
FILE_BYTES = 2000 * MEGABYTE
WORKBOOK_BYTES = 12_000 * MEGABYTE
FILES = 5000
ROWS = 20_000_000
COLUMNS = 16_384
CELLS = 400_000_000
# The workbook parser holds a sheet's whole rectangle, at 32 bytes a cell.
SHEET_CELLS = 60_000_000
# Tables compress about tenfold. A large archive that is compressed far more holds no real data.
_MOST_COMPRESSION = 100
_ALWAYS_UNPACKED = 100 * MEGABYTE


def check_size(size: int, place: Place) -> None:
    if size > FILE_BYTES:
        raise Refusal.of(TableProblem.TOO_LARGE, place, limit=FILE_BYTES // MEGABYTE)


def check_files(count: int, place: Place) -> None:
    if count > FILES:
        raise Refusal.of(TableProblem.TOO_MANY_FILES, place, limit=FILES)


def check_unpacked(size: int, packed: int, most: int, place: Place) -> None:
    """Refuse an archive that unpacks to over `most` bytes, or to far more than its own size."""
    limit = min(most, max(_ALWAYS_UNPACKED, _MOST_COMPRESSION * packed))
    if size > limit:
        sizes = {"size": size // MEGABYTE, "limit": limit // MEGABYTE}
        raise Refusal.of(TableProblem.UNPACKS_TOO_LARGE, place, **sizes)


def check_shape(rows: int, columns: int, place: Place) -> None:
    if columns > COLUMNS:
        raise Refusal.of(TableProblem.TOO_MANY_COLUMNS, place, limit=COLUMNS)
    if rows > ROWS:
        raise Refusal.of(TableProblem.TOO_MANY_ROWS, place, limit=ROWS)
    check_cells(rows * columns, place)


def check_cells(count: int, place: Place) -> None:
    if count > CELLS:
        raise Refusal.of(TableProblem.TOO_MANY_CELLS, place, limit=CELLS)
