"""Messages about plans, inspectors and returned results."""

from engine.planning.problems import PlanningProblem as P
from supervisor_app.language import N_, Nn_, _, ngettext
from supervisor_app.wording.plans import visit_count


def _too_few_visits(visits: int, least: int, **parts: int) -> str:
    names = {
        "follow_ups": ngettext("{count:,} follow-up", "{count:,} follow-ups", parts["follow_ups"]),
        "intervals": _("{count:,} whose longest interval has run out"),
        "by_hand": _("{count:,} added by hand"),
        "quotas": _("{count:,} for the quotas"),
        "random": _("{count:,} for the random share"),
    }
    needs = [text.format(count=parts[name]) for name, text in names.items() if parts[name]]
    return ngettext(
        "{visits:,} visit cannot hold what the rules require: {needs}. Plan at least "
        "{least:,} visits, or ease one of these rules.",
        "{visits:,} visits cannot hold what the rules require: {needs}. Plan at least "
        "{least:,} visits, or ease one of these rules.",
        visits,
    ).format(visits=visits, needs=_(", ").join(needs), least=least)


def _too_little_capacity(visits: int, need: int, have: int, most: int) -> str:
    return ngettext(
        "{visits:,} visit needs {need:,} inspector-visits; you have {have:,}. Plan at "
        "most {most}, or add inspectors or capacity.",
        "{visits:,} visits need {need:,} inspector-visits; you have {have:,}. Plan at "
        "most {most}, or add inspectors or capacity.",
        visits,
    ).format(visits=visits, need=need, have=have, most=visit_count(most))


def _passed_over(count: int, regions: str) -> str:
    text = _(
        "Drawn but passed over, because no team was free to go: {count:,}. The next in the draw "
        "took their place. To reach them, add inspectors or capacity."
    ).format(count=count)
    return " ".join([text, _("Regions: {regions}.").format(regions=regions)]) if regions else text


MESSAGES = {
    P.BAD_PERIOD: N_("“{text}” is not a period. Write a year or a quarter: 2026 or 2026Q3."),
    P.OUT_OF_RANGE: N_(
        "The plan's setting “{setting}” is impossible. A plan has 1 to 500,000 visits, a team has "
        "at least two inspectors, and the class shares add up to 100%."
    ),
    P.TOO_FEW_ENTERPRISES: Nn_(
        "A plan visits an enterprise once, and only {most:,} of the {register:,} in the "
        "register can be visited (not those at the cap, shut down or removed). {visits:,}"
        " visit is too many: plan at most {most:,}.",
        "A plan visits an enterprise once, and only {most:,} of the {register:,} in the "
        "register can be visited (not those at the cap, shut down or removed). {visits:,}"
        " visits are too many: plan at most {most:,}.",
        "visits",
    ),
    P.TOO_FEW_VISITS: _too_few_visits,
    P.QUOTA_UNREACHABLE: Nn_(
        "Quota {quota} needs {need:,} visit, but only {most:,} of its group can be drawn."
        " Lower the quota, raise the cap or turn off the positive list.",
        "Quota {quota} needs {need:,} visits, but only {most:,} of its group can be "
        "drawn. Lower the quota, raise the cap or turn off the positive list.",
        "need",
    ),
    P.TOO_FEW_INSPECTORS: Nn_(
        "A team needs {size} inspector, and the list has {count}. Add inspectors.",
        "A team needs {size} inspectors, and the list has {count}. Add inspectors.",
        "size",
    ),
    P.TOO_LITTLE_CAPACITY: _too_little_capacity,
    P.REGIONS_FULL: Nn_(
        "Within the inspectors' regions, recusals and capacity, teams were found for only"
        " {most:,} of {visits:,} visit. Plan fewer visits, add inspectors, or let some "
        "work in any region.",
        "Within the inspectors' regions, recusals and capacity, teams were found for only"
        " {most:,} of {visits:,} visits. Plan fewer visits, add inspectors, or let some "
        "work in any region.",
        "visits",
    ),
    P.NO_TEAM: Nn_(
        "Enterprise {id} must be visited, but its region has no inspector who has "
        "capacity left and is not recused. Add an inspector, or remove the enterprise by "
        "hand.",
        "Enterprise {id} must be visited, but its region has no {size} inspectors who "
        "have capacity left and are not recused. Add an inspector, or remove the "
        "enterprise by hand.",
        "size",
    ),
    P.NO_REASON: N_("A change by hand needs a reason."),
    P.NOT_REGISTERED: N_("No enterprise in the register has the ID “{id}”. Check the ID."),
    P.ADDED_SHUT: N_("Enterprise {id} was reported shut down. Restore it on the Results page."),
    P.ADDED_OVER_CAP: Nn_(
        "Enterprise {id} has had its one routine visit this year. Raise the cap, or add "
        "it as a visit after a complaint if it is one.",
        "Enterprise {id} has had its {cap} routine visits this year. Raise the cap, or "
        "add it as a visit after a complaint if it is one.",
        "cap",
    ),
    P.ALREADY_PLANNED: N_("Enterprise {id} is already in this plan."),
    P.ALREADY_VISITED: N_("The visit to enterprise {id} has a result, so it stays in the plan."),
    P.BEYOND_FORECAST: N_(
        "The period {period} lies beyond {year}, the year forecast. Add newer tables if you have "
        "them."
    ),
    P.BEFORE_FORECAST: N_(
        "The period {period} lies before {year}, the year forecast, so the ranking already knows "
        "what happened in it."
    ),
    P.NO_CHANCES: N_(
        "No indicator is an incident, so there is no finding chance, and everyone in a class has "
        "the same odds."
    ),
    P.UNTESTED_CHANCES: N_(
        "This forecast takes recorded incidents to recur, so the expected findings are too high. "
        "The combined method, with two years of data or more, estimates them soundly."
    ),
    P.PASSED_OVER: _passed_over,
    P.RANDOM_GREW: N_(
        "Only the positive list was left to draw from, so the random share grew by {count:,}."
    ),
    P.UNKNOWN_REGIONS: N_(
        "No enterprise is in these regions of the inspectors or quotas: {regions}. Check the "
        "spelling."
    ),
    P.NO_REGIONS: N_("The data gives no regions, so any inspector may be sent anywhere."),
    P.UNKNOWN_RECUSALS: N_(
        "These recusals match no enterprise's ID, so they have no effect: {ids}. Check them."
    ),
    P.EDIT_LAPSED: N_(
        "Enterprise {id} was added by hand, but it is now shut down, at the cap or out of the "
        "register."
    ),
    P.OPEN_CONFLICTS: N_(
        "Visits with conflicting results: {count:,}. They create no follow-up until you settle "
        "them on the Results page."
    ),
    P.NO_INSPECTORS: N_(
        "No inspectors were found. The file needs a column headed “name”, and may have "
        "“region”, “capacity” and “recused”."
    ),
    P.UNREAD_COLUMNS: N_(
        "These columns were not used: {columns}. If one holds regions, limits or recusals, head it "
        "“region”, “capacity” or “recused”."
    ),
    P.TOO_MANY_INSPECTORS: N_("A plan takes at most {most:,} inspectors. Split the list."),
    P.NO_NAME: N_("The inspector has no name. Enter one."),
    P.BAD_NAME: N_("“{name}” holds a semicolon. Give each inspector a row of their own."),
    P.BAD_CAPACITY: N_(
        "“{text}” is not a capacity. Enter the visits a year, or leave it empty for no limit."
    ),
    P.SAME_NAME: N_(
        "“{name}” is listed twice with a different region or capacity. If these are two people, "
        "add a badge number to each name. If it is one, join the regions with semicolons."
    ),
    P.DAMAGED_RECUSAL: N_(
        "Excel has rounded the ID from which {name} is recused. Format the column as text and "
        "enter the ID again."
    ),
    P.NO_RESULTS_SHEET: N_(
        "There is no Results sheet here. Load a copy of the plan's Results sheet, with its "
        "headers unchanged."
    ),
    P.UNKNOWN_PLAN: Nn_(
        "Plan {code} is not in this project, so its row was not loaded. Open the project "
        "that drew it, or draw it here with its recorded seed and settings.",
        "Plan {code} is not in this project, so its rows ({count:,}) were not loaded. "
        "Open the project that drew it, or draw it here with its recorded seed and "
        "settings.",
        "count",
    ),
    P.UNKNOWN_VISIT: N_(
        "“{id}” is not a visit of the plan, so the row was not loaded. Check the ID and the plan's "
        "code, or add the enterprise to the plan by hand."
    ),
    P.BAD_OUTCOME: N_(
        "The outcome “{text}” is not one of the list, so the row was not loaded. Choose one and "
        "load the file again."
    ),
    P.CONTRADICTION: N_(
        "The row names a problem but its outcome is “{text}”, so it was not loaded. Correct one "
        "of them and load the file again."
    ),
    P.BAD_FINDING: N_("The problem “{text}” is not one of the list. It counts as “Other”."),
    P.BAD_DATE: N_("“{text}” is not a date in {year} or the year after, so it was not used."),
    P.NO_RECORD: N_(
        "This is not a plan workbook with its Schedule and Draw record sheets. Give the workbook "
        "as it was exported."
    ),
    P.NEWER_RECORD: N_(
        "This plan was exported by a newer version of Precise Supervision. Install the newer "
        "version to verify it."
    ),
}
