"""Running a study: learn from the past, test on the latest year, forecast and explain the next."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.learning.loss import Loss
from engine.learning.sampling import sample_positions
from engine.learning.tree_shap import to_outcome_unit
from engine.learning.trees import TreeSettings
from engine.problems import Problem
from engine.progress import Progress, part, unwatched
from engine.studies.default import has_skill, tested_and_fitted
from engine.studies.descriptions import Description, Family
from engine.studies.examples import (
    HISTORY,
    INDUSTRY_LEVEL,
    Examples,
    history,
    labelled_rows,
)
from engine.studies.features import AMOUNT_LINES, columns_of, gather, obtainable
from engine.studies.firms import Firms, values_or_nan
from engine.studies.models import StudyModel
from engine.studies.problems import StudyProblem
from engine.studies.risk import LOW, levels_of
from engine.studies.scores import Score, SetUp, Split, score
from engine.studies.study import COVERAGE, OWN_HISTORY, Study, StudyVerdict, driver_levels
from engine.studies.targets import INDEX, ObservedTarget, observe
from engine.studies.trials import FEWEST_TESTED, FEWEST_TRAINING, Trial
from engine.tables.panel import IDENTITY, Panel

MOST_EXAMPLES = 60_000
_RECENT_YEARS = 3


@dataclass(frozen=True, eq=False)
class Inquiry:
    """A Study, with the models and data that charts, tuning and what-ifs need. It is not saved.

    trial: the default set-up as it was tested; None if there was too little to learn from.
    model, features: the model that forecast the Study's firms, and their features. Both are None
        unless the model showed skill.
    tuned: the tree settings from tuning, if they were used.
    """

    study: Study
    description: Description
    firms: Firms
    observed: ObservedTarget
    trial: Trial | None = None
    model: StudyModel | None = None
    features: Floats | None = None
    tuned: TreeSettings | None = None


def inquire(
    panel: Panel,
    description: Description,
    progress: Progress = unwatched,
    tuned: TreeSettings | None = None,
) -> Inquiry:
    """Run a study in the default set-up, with the `tuned` tree settings if there are any."""
    firms = Firms(panel)
    observed = observe(panel, firms, description)
    values = observed.target.modelled(observed.values)
    latest = int(firms.years[~np.isnan(values)].max())
    rows, feature_rows = labelled_rows(firms, values)
    notes = list(observed.notes)
    if len(rows) > MOST_EXAMPLES:
        notes.append(Problem.of(StudyProblem.SAMPLED, count=MOST_EXAMPLES, total=len(rows)))
        rows, feature_rows = (
            each[sample_positions(len(each), MOST_EXAMPLES)] for each in (rows, feature_rows)
        )
    if latest < max(
        year for year in panel.years if year != panel.unfinished_year or year == latest
    ):
        notes.append(Problem.of(StudyProblem.ENDS_EARLY, column=observed.target.name, year=latest))

    present = firms.last_rows(latest)
    present = present[present >= 0]
    sources = np.r_[feature_rows, present]
    names = _feature_names(panel, description, observed)
    known = gather(firms, names, sources, carry=True, progress=part(progress, 0, 0.15))
    years = np.r_[firms.years[rows], np.full(len(present), latest + 1)]
    features = np.hstack([history(firms, values, sources, years), known])
    examples = Examples(
        (*HISTORY, INDUSTRY_LEVEL, *names),
        features[: len(rows)],
        values[rows],
        rows,
        feature_rows,
        firms.numbers[rows],
        firms.years[rows],
    )
    listed = _listed(firms, values, present, latest, known[len(rows) :])
    if left := len(firms.ids) - int(listed.sum()):
        notes.append(Problem.of(StudyProblem.LEFT_OUT, count=left, column=observed.target.name))
    study = _as_recorded(description, firms, observed, present[listed], latest, tuple(notes))
    inquiry = Inquiry(study, description, firms, observed, tuned=tuned)
    if len(examples) >= FEWEST_TRAINING + FEWEST_TESTED and np.ptp(examples.truth):
        inquiry = _with_model(
            inquiry, examples, features[len(rows) :][listed], part(progress, 0.2, 1)
        )
    return replace(inquiry, study=_banded(inquiry.study) if description.banded else inquiry.study)


def _feature_names(panel: Panel, description: Description, observed: ObservedTarget) -> list[str]:
    wanted = {*columns_of(panel.table), *obtainable(panel.table, description.feature_names)}
    excluded = set(AMOUNT_LINES) if "total_assets" in wanted else set()
    # When it is derived, this index only restates size and age, and the three features would get
    # large SHAP values of opposite signs.
    excluded |= {"financing_constraints"} - set(panel.numbers)
    return sorted(wanted - excluded - {observed.target.name, *HISTORY, INDUSTRY_LEVEL})


def _listed(firms: Firms, values: Floats, present: Ints, latest: int, known: Floats) -> Bools:
    """The firms to list: those with a recent target, or anything known in the latest year."""
    last = firms.latest(~np.isnan(values), present)
    is_recent = (last >= 0) & (firms.years[last] > latest - _RECENT_YEARS)
    is_known = (last >= 0) | ~np.isnan(known).all(axis=1)
    return np.asarray(is_recent | (is_known & (firms.years[present] == latest)))


def _as_recorded(
    description: Description,
    firms: Firms,
    observed: ObservedTarget,
    rows: Ints,
    latest: int,
    notes: tuple[Problem, ...],
) -> Study:
    """The Study before anything is learnt, in which the forecast is the last known value."""
    last = firms.latest(~np.isnan(observed.values), rows)
    current, unknown = values_or_nan(observed.values, last), np.full(len(rows), np.nan)
    forecast = current
    if observed.target.is_yes_no:
        # A yes in one year does not make the next certain, so it moves halfway to the mean.
        forecast = (current + np.nanmean(observed.values)) / 2
    sides = observed.sides
    return Study(
        code=description.code,
        target=observed.target,
        year=latest + 1,
        verdict=StudyVerdict.TOO_LITTLE,
        firms=firms.table.iloc[rows][list(IDENTITY)].reset_index(drop=True),
        current=current,
        current_year=np.where(last >= 0, firms.years[last], 0),
        forecast=forecast,
        low=unknown,
        high=unknown,
        levels=None,
        drivers=(),
        base=float(np.nanmean(current)),
        pulls=np.zeros((len(rows), 0), np.float32),
        standings=np.zeros((len(rows), 0), np.int8),
        sides=None if sides is None else np.column_stack([values_or_nan(s, last) for s in sides.T]),
        notes=notes,
    )


def _with_model(
    inquiry: Inquiry, examples: Examples, features: Floats, progress: Progress
) -> Inquiry:
    """Fit and test the model, and replace the Study's forecast if the test gives reason to."""
    study = inquiry.study
    target, loss = study.target, Loss(logistic=study.target.is_yes_no)
    trial, model = tested_and_fitted(examples, loss, inquiry.tuned, part(progress, 0, 0.85))
    scores = _forward_scores(inquiry, trial)
    if not has_skill(trial.test.truth, trial.predicted):
        average = np.full(len(features), examples.truth.mean())
        low, high = _interval(study, average, examples.truth - average[0])
        verdict = (
            StudyVerdict.NO_SKILL if len(trial.test) >= FEWEST_TESTED else StudyVerdict.TOO_LITTLE
        )
        if verdict is StudyVerdict.NO_SKILL and np.ptp(trial.test.truth):
            forecast = target.own(average)
            study = replace(study, verdict=verdict, forecast=forecast, low=low, high=high)
            study = replace(study, scores=scores)
        return replace(inquiry, study=study, trial=trial)

    base, pulls = model.explain(features, part(progress, 0.85, 1))
    margins = base + pulls.sum(axis=1, dtype=float)
    forecast = target.own(loss.predicted(margins))
    average = target.own(loss.predicted(np.array([base])))
    # Scaled from the model's margin to the target's unit, so that they total the forecast.
    pulls *= to_outcome_unit(forecast - average, margins - base, 1.0)[:, None]
    low, high = _interval(study, margins, trial.test.truth - trial.predicted)
    wide = _interval(study, margins, examples.truth - examples.truth.mean())
    is_new = np.isnan(study.current)
    verdict = StudyVerdict.UNTESTED
    if scores:
        verdict = (
            StudyVerdict.BETTER if scores[0].error < scores[1].error else StudyVerdict.NO_BETTER
        )
    study = replace(
        _with_drivers(study, examples.names, model, features, pulls),
        verdict=verdict,
        forecast=forecast,
        low=np.where(is_new, wide[0], low),
        high=np.where(is_new, wide[1], high),
        base=float(average[0]),
        scores=scores,
    )
    return replace(inquiry, study=study, trial=trial, model=model, features=features)


def last_known(inquiry: Inquiry, examples: Examples) -> Floats:
    """Each example's target in the last earlier year that has one, on the modelled scale."""
    firms, values = inquiry.firms, inquiry.observed.values
    before = firms.latest(~np.isnan(values), examples.rows - 1)
    before[firms.starts[examples.firms] == examples.rows] = -1
    return inquiry.study.target.modelled(values_or_nan(values, before))


def _forward_scores(inquiry: Inquiry, trial: Trial) -> tuple[Score, ...]:
    """The model and "same as last year", on the firms that both can forecast."""
    last = last_known(inquiry, trial.test)
    both = ~np.isnan(last)
    if trial.split is not Split.LATEST_YEAR or both.sum() < FEWEST_TESTED:
        return ()
    truth, label = trial.test.truth[both], (SetUp.DEFAULT, Family.LAST_YEAR, trial.split)
    return (
        trial.score(truth, trial.predicted[both]),
        score(label, truth, last[both], trial.recipe.loss.logistic),
    )


def _interval(study: Study, centres: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """Each firm's interval, from the `errors` on unseen rows. A yes/no target has none."""
    if study.target.is_yes_no:
        return study.low, study.high
    tail = max(0, (1 - COVERAGE * (1 + 1 / len(errors))) / 2)
    below, above = np.quantile(errors, [tail, 1 - tail])
    return study.target.own(centres + min(below, 0)), study.target.own(centres + max(above, 0))


def _with_drivers(
    study: Study, names: tuple[str, ...], model: StudyModel, features: Floats, pulls: Floats
) -> Study:
    """Add the SHAP values to a Study, with those of the target's own past summed into one."""
    kept = model.preparation.kept
    is_past = np.isin(names, HISTORY)[kept]
    others = kept[~is_past]
    standings = [driver_levels(features[:, names.index(HISTORY[2])])]
    standings += [driver_levels(features[:, at]) for at in others]
    return replace(
        study,
        drivers=(OWN_HISTORY, *(names[at] for at in others)),
        pulls=np.column_stack([pulls[:, is_past].sum(axis=1), pulls[:, ~is_past]]),
        standings=np.column_stack(standings),
    )


def _banded(study: Study) -> Study:
    """Add the risk bands. An unrated firm has none, and a greenwashing index up to 0 is low."""
    badness = np.where(np.isnan(study.current), np.nan, -study.target.better * study.basis)
    levels = levels_of(badness)
    if study.target.name == INDEX:
        levels[badness <= 0] = LOW
    return replace(study, levels=levels)
