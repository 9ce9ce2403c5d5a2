"""The Results sheet, which goes to the field and back. It does not say why anyone was chosen."""

from collections.abc import Sequence
from dataclasses import replace

from engine.planning.fieldwork import Fieldwork, Outcome, VisitReport
from engine.planning.forms.results_sheet import FINDING_COLUMNS
from engine.planning.plan import Plan, Visit
from engine.planning.results.reports import agreed
from supervisor_app.language import _
from supervisor_app.reports.columns import (
    LIST_LENGTH,
    TEXT,
    Column,
    sheet_columns,
)
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.visit_columns import report_columns, visit_columns
from supervisor_app.wording.plans import finding_labels, form_word, outcome_label, period_title


def results_sheet(plan: Plan, visits: Sequence[Visit], fieldwork: Fieldwork, *notes: str) -> Sheet:
    """The results that the project already holds are filled in."""
    accounts = (fieldwork.standing_reports.get((plan.code, visit.id)) for visit in visits)
    reports = [agreed(each) if each else None for each in accounts]
    choices = _finding_choices(plan)
    slots = FINDING_COLUMNS[: max(1, len(plan.incidents))]
    found = [_named(report, choices, len(slots)) for report in reports]
    listing = tuple(choices.values())
    who, told = visit_columns(visits), report_columns([(plan, each) for each in reports])
    entries = [
        replace(told["outcome"], choices=tuple(map(outcome_label, Outcome))),
        *(
            Column(
                form_word("visits", key),
                [each[at] for each in found],
                22,
                TEXT,
                wrap=True,
                choices=listing if _fits(listing) else (),
            )
            for at, key in enumerate(slots)
        ),
        told["day"],
        told["note"],
    ]
    declared = [
        *(who[name] for name in ("id", "name", "inspectors", "month")),
        *(replace(each, entry=True) for each in entries),
        Column(form_word("visits", "plan"), [plan.code] * len(visits), 19, TEXT),
    ]
    columns = sheet_columns(declared, len(visits))
    how = _(
        "Fill in the shaded cells, and load the file on the Results page. Leave a row empty until "
        "its visit is made. Copies from several inspectors can be loaded in any order."
    )
    title = _("Field results for {period}").format(period=period_title(plan.period))
    lines = [how, *filter(None, notes)]
    return Sheet(_("Results"), columns, title, lines, frozen_columns=2, marking=_("Confidential"))


def _finding_choices(plan: Plan) -> dict[str, str]:
    """Numbered, so that a label can be cut to fit the list and still be read back."""
    labels = enumerate(finding_labels(plan).items(), 1)
    whole = {name: f"{number}. {text}".replace(",", " ") for number, (name, text) in labels}
    other = {"": form_word("findings", "other")}
    for length in range(60, 2, -1):
        cut = {name: text[:length].strip() for name, text in whole.items()} | other
        if _fits(tuple(cut.values())):
            return cut
    return whole | other


def _fits(choices: tuple[str, ...]) -> bool:
    return len(",".join(choices)) <= LIST_LENGTH


def _named(report: VisitReport | None, choices: dict[str, str], slots: int) -> list[str]:
    """The findings of a report, spread over `slots` columns. The last takes any that are left."""
    if not report or report.outcome is not Outcome.PROBLEM:
        return [""] * slots
    texts = [choices[name].replace(";", " ") for name in report.found or ("",)] + [""] * slots
    return [*texts[: slots - 1], "; ".join(filter(None, texts[slots - 1 :]))]
