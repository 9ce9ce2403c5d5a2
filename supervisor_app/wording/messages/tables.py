"""Messages about files that were read, or could not be."""

from engine.tables.cells.vocabulary import ColumnContent
from engine.tables.problems import TableProblem
from supervisor_app.language import N_, Message, Nn_, _, ngettext
from supervisor_app.wording.columns import column_label

_UNREADABLE = {
    ColumnContent.YES_NO: N_(
        "“{value}” in “{column}” is neither yes nor no. It was read as unknown."
    ),
    ColumnContent.NUMBER: N_("“{value}” in “{column}” is not a number. It was read as unknown."),
    ColumnContent.GRADE: N_("“{value}” in “{column}” is not a grade. It was read as unknown."),
}


def _unreadable(column: str, value: str, content: ColumnContent) -> str:
    return _(_UNREADABLE[content]).format(column=column, value=value)


def _skipped(because: TableProblem) -> str:
    return _("Passed over. {cause}").format(cause=_(str(MESSAGES[because])))


def _stands_for(column: str) -> str:
    text = _("This is a list of events. Each row was read as a yes for “{column}” in its year.")
    return text.format(column=column_label(column))


def _more(of: TableProblem, column: str, count: int) -> str:
    if column:
        text = ngettext(
            "{count:,} more like the above in “{column}” is not listed.",
            "{count:,} more like the above in “{column}” are not listed.",
            count,
        )
        return text.format(count=count, column=column)
    return ngettext(
        "{count:,} more like the above is not listed.",
        "{count:,} more like the above are not listed.",
        count,
    ).format(count=count)


MESSAGES: dict[TableProblem, Message] = {
    TableProblem.SKIPPED: _skipped,
    TableProblem.UNREADABLE: _unreadable,
    TableProblem.MORE: _more,
    TableProblem.NOT_FOUND: N_("There is no such file or folder. Check the name."),
    TableProblem.CANNOT_OPEN: N_(
        "The file cannot be opened ({cause}). Close it in other programs, or copy it here first."
    ),
    TableProblem.NO_FILES: N_(
        "There is no file to read. Give .xlsx, .xls, .ods, .csv or .txt files with a table in them."
    ),
    TableProblem.EMPTY: N_("The file is empty. Export or download it again."),
    TableProblem.DAMAGED: N_(
        "The file is damaged or was cut short. Download it again, or open it in Excel and save a "
        "copy."
    ),
    TableProblem.ENCRYPTED: N_(
        "The file is encrypted with a password. Open it, and save a copy without the password."
    ),
    TableProblem.UNKNOWN_FORMAT: N_(
        "This kind of file is not read, or it is damaged. Save its table as .xlsx or .csv."
    ),
    TableProblem.UNDECODABLE: N_(
        "Part of the text is not in the encoding of the rest ({encoding}). Save the file as "
        ".xlsx, or as CSV UTF-8."
    ),
    TableProblem.OPEN_QUOTE: N_(
        "A quotation mark on line {line} is not closed, and would swallow the rows after it. "
        "Close or remove it."
    ),
    TableProblem.TOO_LARGE: N_(
        "The file is larger than the limit of {limit:,} MB. Split it, for instance by year."
    ),
    TableProblem.UNPACKS_TOO_LARGE: N_(
        "The file would unpack to {size:,} MB, and the limit for it is {limit:,} MB. If it holds "
        "real tables, unpack it or save them as .csv."
    ),
    TableProblem.TOO_MANY_FILES: N_(
        "It holds more than the limit of {limit:,} files. Choose only those that you need."
    ),
    TableProblem.TOO_MANY_ROWS: N_(
        "The table has more than the limit of {limit:,} rows. Leave out the oldest years."
    ),
    TableProblem.TOO_MANY_COLUMNS: N_(
        "The table has more than the limit of {limit:,} columns. Keep only those that you need."
    ),
    TableProblem.TOO_MANY_CELLS: N_(
        "The table has more than the limit of {limit:,} cells. Leave out some columns or years."
    ),
    TableProblem.FAR_CELL: N_(
        "This cell makes the sheet larger than the limit of {limit:,} cells. Delete it if it is a"
        " stray, or save the table as .csv."
    ),
    TableProblem.NO_TABLE: N_(
        "No table of enterprises was found. It needs a header row, with a column of ids or names."
    ),
    TableProblem.NO_ROWS: N_(
        "The table has a header but no rows that can be used. Export it again with its data."
    ),
    TableProblem.NO_ID: N_(
        "No column holds the enterprises' id or name. Say which does: on the Data page, or with "
        "--map COLUMN=id."
    ),
    TableProblem.TRANSPOSED: N_(
        "The enterprises run across the columns, and each needs a row. Copy the table in Excel, "
        "and paste it into a new sheet with Transpose."
    ),
    TableProblem.NO_YEAR: N_(
        "No year was found in a column, the headers, the title, the sheet name or the file name. "
        "Add a year column, or give the year: on the Data page, or with --map COLUMN=year or "
        "--year FILE=YEAR."
    ),
    TableProblem.IDS_DESTROYED: N_(
        "Excel has turned the codes in “{column}” into rounded numbers, such as {value}, so "
        "different enterprises would be merged. Export the file again with this column formatted "
        "as Text."
    ),
    TableProblem.NO_SUCH_COLUMN: N_("No file has a column “{column}” to map. Check the spelling."),
    TableProblem.NO_SUCH_NAME: N_(
        "“{name}” is not a known name, an indicator or a column of another file. Use a name such "
        "as id, year, EVA or esg_score."
    ),
    TableProblem.NO_SUCH_FILE: N_(
        "An option names “{name}”, which is not among the files. Use the file's name, or "
        "FILE[SHEET] for one sheet."
    ),
    TableProblem.ROW_WITHOUT_ID: N_("The row has neither an id nor a name, and was left out."),
    TableProblem.ROW_WITHOUT_YEAR: N_(
        "“{value}” in “{column}” is not a year or a date. The row was left out."
    ),
    TableProblem.ROW_TOO_LONG: N_(
        "The row has more fields than the header, so its values may have shifted. It was left "
        "out. Put quotation marks around any value that contains the separator."
    ),
    TableProblem.ENDS_EARLY: N_(
        "The file ends in the middle of this row, so it may have been cut short. What it holds "
        "was read. Check that the download was complete."
    ),
    TableProblem.COLUMN_WITHOUT_YEAR: N_(
        "“{column}” names no year, though the other columns do. It was left out. Add the year to "
        "its header."
    ),
    TableProblem.SAME_HEADER: N_(
        "The header “{column}” appears twice. The later column was kept apart, as “{name}”."
    ),
    TableProblem.AMBIGUOUS_NUMBER: N_(
        "In “{column}”, {value} could have a decimal mark or a thousands separator. It was read "
        "as {read}. If that is wrong, set the decimal mark: on the Data page, or with --decimal."
    ),
    TableProblem.YEARS_DIFFER: N_(
        "The title says {title} and the name says {name}. The title's year was used. If that is "
        "wrong, give the year: on the Data page, or with --year."
    ),
    TableProblem.BAD_CREDIT_CODE: N_(
        "{value} is not a valid credit code, and may be mistyped. It was kept as it is."
    ),
    TableProblem.AMBIGUOUS_NAME: N_(
        "The row has no id, and several enterprises are called “{name}”. It was kept under that "
        "name."
    ),
    TableProblem.UNMATCHED_NAMES: N_(
        "Rows with no id, whose name has none elsewhere: {rows:,} (names: {names:,}). They were "
        "kept, with the name as the id."
    ),
    TableProblem.NEAR_NAME: N_(
        "“{name}” may be “{other}” ({id}). They were kept apart. If they are one, confirm it on "
        "the Data page, or with --same NAME=ID."
    ),
    TableProblem.NOTHING_MATCHES: N_(
        "Nothing in this table matches the other files. Check that they use the same ids, regions"
        " or industries."
    ),
    TableProblem.NOT_THE_REGISTER: N_(
        "This list has no years, and none of its entries is in the other files. It was not used "
        "as the register. Check that the ids are of the same kind."
    ),
    TableProblem.CONFLICT: N_(
        "Rows for {id} in {year} disagree on “{column}”: this one says {value}, and {kept} was "
        "kept."
    ),
    TableProblem.ONLY_POSITIVE: N_(
        "This table lists only enterprises that had something, so all others are unknown. If the "
        "list is complete, say that absent means none: on the Data page, or with "
        '--absent-means-none "{file}".'
    ),
    TableProblem.RESULTS_SHEET: N_(
        "This holds a plan's Results sheet, not a yearly table. Open the project that drew the "
        "plan, and load it on the Results page."
    ),
    TableProblem.THIN_YEAR: Nn_(
        "Only {count:,} enterprise has a row for {year}, against {before:,} the year "
        "before, and only it will be ranked. Load a list of sites to rank everyone.",
        "Only {count:,} enterprises have a row for {year}, against {before:,} the year "
        "before, and only they will be ranked. Load a list of sites to rank everyone.",
        "count",
    ),
    TableProblem.NOT_DATA: N_("“{text}” is a total or a note, and was left out."),
    TableProblem.REPEAT: N_("The row repeats another exactly, and was counted once."),
    TableProblem.COMBINED: N_(
        "Rows that were combined with another for the same enterprise and year: {rows:,}."
    ),
    TableProblem.FILLED_DOWN: N_(
        "“{column}” is written only where it changes. Each blank took the value above it."
    ),
    TableProblem.COUNTS: N_("“{column}” holds counts. One or more was read as yes."),
    TableProblem.OTHER_STATEMENTS: N_(
        "Rows left out because they are not the enterprise's own consolidated year-end figures: "
        "{rows:,}."
    ),
    TableProblem.SEPARATE_STATEMENTS: N_(
        "Rows of separate statements that were used because there is no consolidated one: {rows:,}."
    ),
    TableProblem.MATCHED_NAMES: N_(
        "Rows with no id that were matched by their exact name: {rows:,} (names: {names:,})."
    ),
    TableProblem.LINKED_BY_NAME: N_(
        "This table's ids are of another kind than those of the other files. Rows that were "
        "matched by their exact name instead: {rows:,}."
    ),
    TableProblem.EVENTS_STAND_FOR: _stands_for,
    TableProblem.UNFINISHED: N_(
        "{year} is taken as unfinished: its incidents count, but it gives nobody a clean record. "
        "This can be changed on the Data page, or with --last-year."
    ),
}
