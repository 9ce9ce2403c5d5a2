"""The patterns and the paper's experiments, as worksheets."""

from collections.abc import Sequence

from engine.factorisation.groups import Patterns
from engine.factorisation.trials import Contender, FillInScores
from engine.jobs.experiments import Experiments
from supervisor_app.charts.experiments import comparison_chart, sensitivity_chart
from supervisor_app.charts.style import picture
from supervisor_app.language import _, pgettext
from supervisor_app.reports.columns import DECIMAL, PERCENT, PLAIN, TEXT, WHOLE, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording import patterns as words

_CHARTS = (comparison_chart, sensitivity_chart)


def experiment_sheets(
    experiments: Experiments, patterns: Patterns | None = None, labels: words.Labels = None
) -> list[Sheet]:
    """The groups, if given; the comparison with both charts, or why there is none; the detail."""
    sheets = [_groups_sheet(patterns, labels)] if patterns else []
    name, title = _("MEBF comparison"), _("How well the patterns fill in hidden answers")
    if not experiments.trials:
        return [*sheets, Sheet(name, _columns([], []), title, [words.verdict(experiments)])]
    notes = [
        words.verdict(experiments),
        words.procedure_note(),
        words.methods_note(),
        *words.measure_notes(),
        words.averaged_note(experiments),
        *words.sampling_notes(experiments),
        _("Settings: {settings}.").format(settings=words.settings_list(experiments.settings)),
    ]
    columns = _columns(list(Contender), [experiments.compared(each) for each in Contender])
    charts = [picture(chart(experiments), (880, 280)) for chart in _CHARTS]
    comparison = Sheet(name, columns, title, notes, charts, filterable=False)
    return [*sheets, comparison, _detail_sheet(experiments)]


def _detail_sheet(experiments: Experiments) -> Sheet:
    rows: list[tuple[int, int | None, Contender, FillInScores]] = []
    for year, trial in experiments.trials.items():
        baseline, *variants = Contender
        rows.append((year, None, baseline, trial.compared[baseline]))
        for each in variants:
            by_k = dict(enumerate(trial.by_k[each], 1)) | {trial.k: trial.compared[each]}
            rows += [(year, k, each, found) for k, found in by_k.items()]
    years, sizes, contenders, scores = zip(*rows, strict=True)
    return Sheet(
        _("MEBF by year"),
        [
            Column(_("Year"), years, 10, PLAIN, centred=True),
            Column(_("Number of patterns (k)"), sizes, 16, PLAIN, centred=True),
            *_columns(contenders, scores),
        ],
        _("Every year and number of patterns tested"),
        [words.procedure_note()],
    )


def _columns(contenders: Sequence[Contender], scores: Sequence[FillInScores]) -> list[Column]:
    return [
        Column(
            pgettext("forecasting method", "Method"),
            [words.contender_label(each) for each in contenders],
            34,
            TEXT,
        ),
        *(
            Column(_(label), [getattr(each, key) for each in scores], 22, DECIMAL, centred=True)
            for key, label in words.MEASURES.items()
        ),
    ]


def group_columns(patterns: Patterns, labels: words.Labels) -> list[Column]:
    names = [words.group_label(patterns, number, labels) for number in range(len(patterns.groups))]
    return [
        Column(_("Group"), names, 58, wrap=True),
        Column(_("Enterprises"), [each.size for each in patterns.groups], 14, WHOLE),
    ]


def _groups_sheet(patterns: Patterns, labels: words.Labels) -> Sheet:
    groups = patterns.groups
    shares = (
        Column(words.trait_label(each, labels), [one.shares[at] for one in groups], 16, PERCENT)
        for at, each in enumerate(patterns.indicators)
    )
    return Sheet(
        _("Patterns"),
        [*group_columns(patterns, labels), *shares],
        _("Groups of enterprises with like records"),
        [words.groups_note(), words.found_note(patterns, labels)],
        frozen_columns=1,
    )
