"""Two formulas that stand in for the greenwashing and ESG studies where there are no ratings.

Neither is a paper's measure. Each gives a reason to look at a firm, and not a finding.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, positions_in
from engine.forecasting.forecast import Forecast
from engine.forecasting.name_codes import name_codes
from engine.forecasting.ratios import HEALTHY
from engine.indicators import Indicator, Kind
from engine.progress import Progress, unwatched
from engine.studies.features import gather, obtainable
from engine.studies.firms import Firms, standardised, values_or_nan
from engine.studies.risk import CLAIMS, INDICATION, LOW, levels_of
from engine.studies.study import Study, StudyVerdict
from engine.studies.targets import Target
from engine.tables.panel import Panel

RECORD_YEARS = 3
_WEIGHTS = {"incident_chance": 0.5, "certificates_lacking": 0.25, "financial_distress": 0.25}


def offered(indicators: Sequence[Indicator]) -> tuple[str, ...]:
    """The indications that can be worked out. Claims need both a credential and an incident."""
    kinds = {each.kind for each in indicators} - {Kind.STATUS}
    return (CLAIMS, INDICATION)[2 - len(kinds) :]


def indicate(
    code: str,
    panel: Panel,
    forecast: Forecast,
    indicators: Sequence[Indicator],
    progress: Progress = unwatched,
) -> Study:
    """Work out the indication `code` for the register of a Forecast."""
    firms = Firms(panel)
    places = positions_in(firms.ids, np.asarray(forecast.enterprises["id"]))
    work = _claims if code == CLAIMS else _indication
    return work(panel, firms, places, forecast, indicators, progress)


def _claims(
    panel: Panel,
    firms: Firms,
    places: Ints,
    forecast: Forecast,
    indicators: Sequence[Indicator],
    progress: Progress,
) -> Study:
    """Claims against record: z(share of credentials held) - z(clean record), by industry.

    `places` gives each enterprise of the forecast its number in `firms`, or -1.
    """
    incidents, known = np.zeros((2, len(firms.ids)))
    is_recent = firms.years > forecast.latest_year - RECORD_YEARS
    is_finished = firms.years != (panel.unfinished_year or 0)
    for each in indicators:
        progress(0)
        if each.kind is Kind.INCIDENT:
            values = firms.table[each.name].to_numpy()
            is_bad = is_recent & (values == each.bad)
            incidents += np.bincount(firms.numbers, is_bad)
            known += np.bincount(firms.numbers, is_bad | (is_recent & is_finished & (values >= 0)))
    clean = values_or_nan(1 - incidents / np.where(known > 0, known, np.nan), places)
    held = 1 - _bad_share(forecast, forecast.last_value, indicators, Kind.CREDENTIAL)
    industries = name_codes(np.asarray(forecast.enterprises["industry"]))[0] - 1

    def gap(claims: Floats, record: Floats) -> Floats:
        is_known = ~np.isnan(claims + record)
        sides = [standardised(np.where(is_known, s, np.nan), industries) for s in (claims, record)]
        # If all firms have the same value, the z-score is undefined and counts as 0.
        both: Floats = np.nan_to_num(np.column_stack(sides))
        both[~is_known] = np.nan
        return both

    sides = gap(held, clean)
    kinds = (Kind.CREDENTIAL, Kind.INCIDENT)
    coming = gap(*(1 - _bad_share(forecast, forecast.chances, indicators, kind) for kind in kinds))
    current = sides[:, 0] - sides[:, 1]
    levels = levels_of(current)
    # There is a gap only where something is claimed and something is on record.
    levels[(levels > LOW) & ((held == 0) | (clean == 1) | (current <= 0))] = LOW
    parts = {"certificates_held": held, "clean_record": clean}
    study = _study(CLAIMS, forecast, current, coming[:, 0] - coming[:, 1], levels, parts)
    return replace(study, pulls=np.nan_to_num(sides * [1, -1]), sides=sides)


def _indication(
    panel: Panel,
    firms: Firms,
    places: Ints,
    forecast: Forecast,
    indicators: Sequence[Indicator],
    progress: Progress,
) -> Study:
    """The ESG risk indication, 0 to 100. A part that is unknown for a firm counts as average."""
    distress = values_or_nan(_distress(firms, forecast.latest_year, progress), places)
    last = forecast.last_value
    recorded = np.ceil(_bad_share(forecast, last, indicators, Kind.INCIDENT))
    lacked, lacking = (
        _bad_share(forecast, each, indicators, Kind.CREDENTIAL) for each in (last, forecast.chances)
    )
    now = np.column_stack([recorded, lacked, distress])
    coming = np.column_stack([forecast.finding_chance, lacking, distress])
    used = ~np.isnan(coming).all(axis=0)
    now, coming = now[:, used], coming[:, used]
    weights = np.array(list(_WEIGHTS.values()))[used]
    weights *= 100 / weights.sum() if used.any() else 1
    means = np.nanmean(coming, axis=0)
    base, pulls = float(weights @ means), weights * np.nan_to_num(coming - means)
    current = np.where(
        np.isnan(now).all(axis=1), np.nan, base + np.nan_to_num(now - means) @ weights
    )
    values = base + pulls.sum(axis=1)
    levels = levels_of(np.where(np.isnan(current), np.nan, values))
    parts = dict(zip(np.array(list(_WEIGHTS))[used].tolist(), coming.T, strict=True))
    study = _study(INDICATION, forecast, current, values, levels, parts)
    return replace(study, base=base, pulls=pulls, weights=tuple(weights.tolist()))


def _study(
    code: str,
    forecast: Forecast,
    current: Floats,
    coming: Floats,
    levels: Ints,
    parts: dict[str, Floats],
) -> Study:
    """A Study of a formula, with no interval and as yet no SHAP values."""
    shape = (len(current), len(parts))
    return Study(
        code=code,
        target=Target(code, better=-1),
        year=forecast.year,
        verdict=StudyVerdict.FORMULA,
        firms=forecast.enterprises,
        current=current,
        current_year=np.where(np.isnan(current), 0, forecast.latest_year),
        forecast=coming,
        low=np.full(len(current), np.nan),
        high=np.full(len(current), np.nan),
        levels=levels,
        drivers=tuple(parts),
        base=0.0,
        pulls=np.zeros(shape),
        standings=np.zeros(shape, np.int8),
        parts=np.reshape(list(parts.values()), shape[::-1]).T,
    )


def _bad_share(
    forecast: Forecast, values: Floats, indicators: Sequence[Indicator], kind: Kind
) -> Floats:
    """Each enterprise's mean chance of the bad value, over its known indicators of one kind.

    `values` is (n, k), and holds either chances of a 1 or recorded 0s and 1s.
    """
    chosen = [each for each in indicators if each.kind is kind]
    columns = values[:, [forecast.names.index(each.name) for each in chosen]]
    return _known_mean(np.where([each.bad for each in chosen], columns, 1 - columns))


def _distress(firms: Firms, year: int, progress: Progress) -> Floats:
    """For each firm, the share of the others with healthier last known ratios, on average."""
    names, rows = obtainable(firms.table, list(HEALTHY)), firms.last_rows(year)
    signs = [-HEALTHY[name] for name in names]
    troubles = gather(firms, names, np.maximum(rows, 0), True, progress) * signs
    ranks = pd.DataFrame(troubles).rank()
    return np.where(rows >= 0, _known_mean(((ranks - 0.5) / ranks.count()).to_numpy(float)), np.nan)


def _known_mean(values: Floats) -> Floats:
    counts = (~np.isnan(values)).sum(axis=1)
    return np.asarray(np.nansum(values, axis=1) / np.where(counts > 0, counts, np.nan))
