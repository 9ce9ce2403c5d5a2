"""How much input is read. A province's ten years are about 5 million rows and 600 MB."""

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
# Tables pack about tenfold. Far beyond that, a large archive holds no real data.
PACKING = 100
_ALWAYS_UNPACKED = 100 * MEGABYTE


def check_size(size: int, place: Place) -> None:
    if size > FILE_BYTES:
        raise Refusal.of(TableProblem.TOO_LARGE, place, limit=FILE_BYTES // MEGABYTE)


def check_files(count: int, place: Place) -> None:
    if count > FILES:
        raise Refusal.of(TableProblem.TOO_MANY_FILES, place, limit=FILES)


def check_unpacked(size: int, packed: int, most: int, place: Place) -> None:
    limit = min(most, max(_ALWAYS_UNPACKED, PACKING * packed))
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
