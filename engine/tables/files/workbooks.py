"""Excel and OpenDocument workbooks become grids."""

import io
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from engine.problems import Place, Refusal
from engine.progress import Progress, part
from engine.tables import limits
from engine.tables.cells.grid import Checkpoint, Grid, Merge
from engine.tables.files.grid_builder import build_grid
from engine.tables.files.workbook_scan import merged_cells
from engine.tables.problems import TableProblem

_SECONDS_BETWEEN_CHECKPOINTS = 0.1


def workbook_grids(
    name: str, data: bytes, archive: ZipFile | None, progress: Progress
) -> list[Grid]:
    """`archive` is the same data opened as a zip, unless it is in the old binary format."""
    merges = merged_cells(name, archive, part(progress, 0, 0.2)) if archive else {}
    grids = []
    try:
        file = io.BytesIO(data)
        book = _cancellable(lambda: CalamineWorkbook.from_filelike(file), lambda: progress(0.2))
        sheets = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        for number, title in enumerate(sheets):
            step = part(part(progress, 0.2, 1), number / len(sheets), (number + 1) / len(sheets))
            grids.append(_grid(book, Place(name, title), merges.get(title, []), not archive, step))
            limits.check_cells(sum(grid.height * len(grid.columns) for grid in grids), Place(name))
    except PasswordError as error:
        raise Refusal.of(TableProblem.ENCRYPTED, Place(name)) from error
    except BaseException as error:
        # A panic in the parser's Rust code is no Exception, and its class cannot be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise Refusal.of(TableProblem.DAMAGED, Place(name)) from error
        raise
    return grids


def _cancellable[T](parse: Callable[[], T], checkpoint: Checkpoint) -> T:
    """Run the parser on another thread, since it cannot be interrupted.

    On Cancel this returns at once, by the checkpoint's exception, and the parser ends by itself.
    """
    pool = ThreadPoolExecutor(1)
    parsing = pool.submit(parse)
    pool.shutdown(wait=False)
    while not wait([parsing], _SECONDS_BETWEEN_CHECKPOINTS).done:
        checkpoint()
    pool.shutdown()
    return parsing.result()


def _grid(
    book: CalamineWorkbook, place: Place, merges: list[Merge], binary: bool, progress: Progress
) -> Grid:
    sheet = _cancellable(
        lambda: book.get_sheet_by_name(place.sheet, load_merged_cells=binary), lambda: progress(0)
    )
    if not sheet.start or not sheet.end:
        return Grid(place, (), 0)
    height = sheet.end[0] + 1
    return build_grid(
        place,
        sheet.iter_rows(preserve_errors=True),
        progress,
        lambda rows: 0.6 + 0.4 * rows / height,
        sheet.merged_cell_ranges if binary else merges,
        left=sheet.start[1],
    )
