"""The patterns and the paper's experiments, as worksheets."""

from collections.abc import Sequence

from engine.factorisation.groups import Patterns
from engine.factorisation.trials import Contender, Scores
from engine.jobs.experiments import Experiments
from supervisor_app.charts.experiments import comparison_chart, sensitivity_chart
from supervisor_app.charts.style import picture
from supervisor_app.language import _
from supervisor_app.reports.sheets import DECIMAL, PERCENT, PLAIN, WHOLE, Column, Sheet
from supervisor_app.wording import patterns as words

type _Row = tuple[int, Contender, int, Scores]
"""A year, a contender, k and its scores."""


def experiment_sheets(
    experiments: Experiments, patterns: Patterns | None = None, labels: words.Labels = None
) -> list[Sheet]:
    """The groups, if given, then the comparison and the sensitivity; or why there are none."""
    sheets = [_groups_sheet(patterns, labels)] if patterns else []
    trials = experiments.trials.items()
    compared = [
        (year, each, trial.k, trial.compared[each]) for year, trial in trials for each in Contender
    ]
    by_k = [
        (year, each, k, scores)
        for year, trial in trials
        for each in Contender
        for k, scores in enumerate(trial.by_k[each], 1)
    ]
    notes = [words.verdict(experiments)]
    name, title = _("MEBF comparison"), _("How well the patterns fill in hidden answers")
    if not trials:
        return [*sheets, Sheet(name, _columns([]), title, notes)]
    notes += [
        words.procedure_note(),
        *words.sampling_notes(experiments),
        words.methods_note(),
        *words.measure_notes(),
        _("Settings: {settings}.").format(settings=words.settings_list(experiments.settings)),
    ]
    averaged = words.averaged_note(experiments)
    return [
        *sheets,
        Sheet(
            name,
            _columns(compared),
            title,
            [*notes, averaged],
            [picture(comparison_chart(experiments), (900, 240))],
        ),
        Sheet(
            _("Sensitivity to k"),
            _columns(by_k),
            _("How the number of patterns matters"),
            [words.procedure_note(), _("The chart below the table averages the years.")],
            [picture(sensitivity_chart(experiments), (900, 300))],
        ),
    ]


def _columns(rows: Sequence[_Row]) -> list[Column]:
    return [
        Column(_("Year"), [row[0] for row in rows], 9, PLAIN),
        Column(_("Method"), [words.contender_label(row[1]) for row in rows], 30),
        Column(
            _("Number of patterns (k)"),
            [None if each is Contender.COMMONER else k for _year, each, k, _scores in rows],
            14,
            PLAIN,
        ),
        *(
            Column(_(label), [getattr(row[3], measure) for row in rows], 20, DECIMAL)
            for measure, label in words.MEASURES.items()
        ),
    ]


def _groups_sheet(patterns: Patterns, labels: words.Labels) -> Sheet:
    groups = patterns.groups
    names = [words.group_label(patterns, number, labels) for number in range(len(groups))]
    shares = (
        Column(words.trait_label(each, labels), [one.shares[at] for one in groups], 16, PERCENT)
        for at, each in enumerate(patterns.indicators)
    )
    return Sheet(
        _("Patterns"),
        [
            Column(_("Group"), names, 48, wrap=True),
            Column(_("Enterprises"), [each.size for each in groups], 14, WHOLE),
            *shares,
        ],
        _("Groups of enterprises with like records"),
        [words.groups_note(), words.found_note(patterns, labels)],
        frozen_columns=1,
    )
