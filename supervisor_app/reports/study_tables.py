"""The analyst's tables of a study, which the window and the workbook both show."""

import math
from collections.abc import Sequence

from engine.studies.analysis import group_of
from engine.studies.descriptions import Family
from engine.studies.forecasting import Inquiry
from engine.studies.preparation import FeatureOutcome
from engine.studies.published import Comparison, fates
from engine.studies.scenarios import Effect, Subgroup
from engine.studies.scores import Metric, Score, SetUp
from engine.studies.targets import TargetScale
from engine.studies.tuning import Tuning
from supervisor_app.language import _, ngettext
from supervisor_app.reports.columns import DECIMAL, PERCENT, TENTHS, TEXT, WHOLE, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.problems import describe
from supervisor_app.wording.studies import feature_label, target_label, verdict
from supervisor_app.wording.studies_analysis import (
    CLASSES,
    FATES,
    GROUPS,
    METRICS,
    OPTIMISERS,
    SET_UPS,
    SPLITS,
    SUBGROUPS,
    WHAT_IF_CAVEAT,
    model_label,
    modelled_label,
    tuning_outcome,
)
from supervisor_app.wording.trees import shape_label


def comparison_sheets(inquiry: Inquiry, comparison: Comparison | None) -> list[Sheet]:
    """The forward test, the paper's own test, and for yes/no both of them by class."""
    study, published = inquiry.study, inquiry.description.published
    forward, own = (comparison.forward, comparison.own) if comparison else (study.scores, ())
    measured = _("Measured on: {name}.")
    notes = [measured.format(name=modelled_label(inquiry, SetUp.DEFAULT))]
    if any(each.set_up is SetUp.PUBLISHED for each in forward):
        notes.append(
            _("Every model is scored on the same enterprises, those that the paper keeps.")
        )
        if published.same_year:
            notes.append(
                _("The paper's models see the tested year's features, so they do not forecast.")
            )
    notes += map(describe, comparison.notes if comparison else ())
    title = _("Tested on {year}, having learnt from earlier years").format(year=study.year - 1)
    sheets = [
        Sheet(
            _("Forward test"),
            _scores(forward),
            title,
            notes if forward else [verdict(study), *notes[1:]],
        )
    ]
    if own:
        notes = [
            measured.format(name=modelled_label(inquiry, SetUp.PUBLISHED)),
            _("Random rows put the same enterprises on both sides, which flatters a model."),
        ]
        splits = Column(_("Tested on"), [_(SPLITS[each.split]) for each in own], 16, TEXT)
        sheets.append(
            Sheet(_("The paper's test"), _scores(own, splits), _("The paper's test"), notes)
        )
    if lines := [(score, each) for score in (*forward, *own) for each in score.classes]:
        scores, classes = zip(*lines, strict=True)
        columns = [
            *_models(scores),
            Column(_("Tested on"), [_(SPLITS[each.split]) for each in scores], 16, TEXT),
            Column(_("Answer"), [_(CLASSES[each.name]) for each in classes], 18, TEXT),
            Column(_("Rows"), [each.rows for each in classes], 9, WHOLE),
            Column(_("Precision"), [each.precision for each in classes], 11, DECIMAL),
            Column(_("Recall"), [each.recall for each in classes], 11, DECIMAL),
            Column("F1", [each.f1 for each in classes], 11, DECIMAL),
        ]
        note = _(
            "Precision is the share of calls that were right, recall the share of cases that were "
            "called, and F1 balances the two."
        )
        sheets.append(Sheet(_("By answer"), columns, _("By answer"), [note]))
    return sheets


def features_sheet(inquiry: Inquiry, comparison: Comparison | None) -> Sheet:
    default, groups = fates(inquiry, inquiry.trial), inquiry.description.features
    by_set_up = {SetUp.DEFAULT: default}
    if comparison:
        by_set_up[SetUp.PUBLISHED] = fates(inquiry, comparison.trials.get(SetUp.PUBLISHED))
    columns = [
        Column(_("Feature"), list(map(feature_label, default)), 42, TEXT),
        Column(_("Group"), [_(GROUPS[group_of(name, groups)]) for name in default], 22, TEXT),
        *(
            Column(_(SET_UPS[set_up]), [_fate(each.get(name)) for name in default], 26, TEXT)
            for set_up, each in by_set_up.items()
        ),
        Column(_("Column name"), list(default), 30, TEXT),
    ]
    wanted = inquiry.description.feature_names
    note = ngettext(
        "The data gives {count} of the {total} feature that the paper uses.",
        "The data gives {count} of the {total} features that the paper uses.",
        len(wanted),
    ).format(
        count=sum(default[name] is not FeatureOutcome.LACKING for name in wanted),
        total=len(wanted),
    )
    return Sheet(_("Features"), columns, _("Features"), [note])


def subgroups_sheet(inquiry: Inquiry, column: str, groups: Sequence[Subgroup]) -> Sheet:
    table = inquiry.firms.table
    is_text = column in table and table[column].dtype.kind != "f"
    names = [each.value if is_text else _(SUBGROUPS[each.value]) for each in groups]
    drivers = [_("; ").join(map(feature_label, each.drivers)) for each in groups]
    columns = [
        Column(column_label(column), names, 26, TEXT),
        *_metrics([each.score for each in groups]),
        Column(_("Main drivers, besides history"), drivers, 56, TEXT, wrap=True),
    ]
    note = _("The model is fitted and tested afresh within each group.")
    title = _("Subgroups: {set_up}").format(set_up=_(SET_UPS[groups[0].score.set_up]))
    return Sheet(_("Subgroups"), columns, title, [note])


def effects_sheet(inquiry: Inquiry, effects: Sequence[Effect]) -> Sheet:
    study, set_up = inquiry.study, effects[0].set_up
    pattern = PERCENT if study.target.scale is TargetScale.YES_NO else DECIMAL
    names = [_("; ").join(map(feature_label, each.names)) for each in effects]
    columns = [
        Column(_("What changes"), names, 44, TEXT, wrap=True),
        Column(_("By how much"), [each.change for each in effects], 12, "+0%;-0%"),
        Column(_("Mean before"), [each.before for each in effects], 12, pattern),
        Column(_("Mean after"), [each.after for each in effects], 12, pattern),
        Column(_("Share that rises"), [each.rising for each in effects], 12, PERCENT),
        Column(_("Share that falls"), [each.falling for each in effects], 12, PERCENT),
        Column(_("Rows"), [each.firms for each in effects], 9, WHOLE),
    ]
    unit = target_label(study) if set_up is SetUp.DEFAULT else modelled_label(inquiry, set_up)
    notes = [_(SET_UPS[set_up]), _("Measured on: {name}.").format(name=unit), _(WHAT_IF_CAVEAT)]
    return Sheet(_("What if"), columns, _("What if"), notes)


def tuning_sheet(tuning: Tuning, set_up: SetUp) -> Sheet:
    courses = tuning.courses
    endings = [_("All its steps") if each.finished else _("Stopped early") for each in courses]
    columns = [
        Column(_("Optimiser"), [_(OPTIMISERS[each.optimiser]) for each in courses], 28, TEXT),
        Column("RMSE", [each.rmse for each in courses], 11, "0.0000"),
        Column(_("Settings tried"), [len(each.curve) for each in courses], 14, WHOLE),
        Column(_("Distinct"), [each.fitted for each in courses], 10, WHOLE),
        Column(_("Seconds"), [each.seconds for each in courses], 10, TENTHS),
        Column(_("Ran"), endings, 15, TEXT),
        Column(_("Best settings"), [shape_label(each.shape) for each in courses], 40, TEXT),
    ]
    name = _("Tuning") if set_up is SetUp.DEFAULT else _("Tuning, as published")
    return Sheet(name, columns, name, [tuning_outcome(tuning)])


def _fate(fate: FeatureOutcome | None) -> str:
    return _(FATES[fate]) if fate else _("Not used")


def _scores(scores: Sequence[Score], *more: Column) -> list[Column]:
    return [*_models(scores), *more, *_metrics(scores)]


def _models(scores: Sequence[Score]) -> list[Column]:
    set_ups = [
        _("Baseline") if each.family is Family.LAST_YEAR else _(SET_UPS[each.set_up])
        for each in scores
    ]
    return [
        Column(_("Set-up"), set_ups, 22, TEXT),
        Column(_("Model"), list(map(model_label, scores)), 34, TEXT),
    ]


def _metrics(scores: Sequence[Score]) -> list[Column]:
    return [
        Column(_("Rows"), [each.rows for each in scores], 9, WHOLE),
        *(
            Column(
                _(METRICS[metric][0]),
                [each.metrics[metric] for each in scores],
                13 if metric is Metric.ADJUSTED_R2 else 10,
                PERCENT if metric in (Metric.MAPE, Metric.ACCURACY) else DECIMAL,
                explain=_(METRICS[metric][1]),
            )
            for metric in (scores[0].metrics if scores else ())
            if not all(math.isnan(each.metrics[metric]) for each in scores)
        ),
    ]
