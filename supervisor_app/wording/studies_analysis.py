"""The analyst's terms in a study: set-ups, models, metrics, features and tuning."""

from engine.studies.descriptions import Family
from engine.studies.forecasting import Inquiry
from engine.studies.preparation import FeatureOutcome
from engine.studies.scenarios import Effect
from engine.studies.scores import Metric, Score, SetUp, Split
from engine.studies.study import Study
from engine.studies.targets import TargetScale
from engine.studies.tuning import Tuning
from engine.tuning.optimisers import Optimiser
from supervisor_app.language import N_, _, numeral
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.risks import figure
from supervisor_app.wording.studies import target_label
from supervisor_app.wording.trees import shape_label

SET_UPS = {
    SetUp.DEFAULT: N_("Default set-up"),
    SetUp.PUBLISHED: N_("As published"),
    SetUp.PUBLISHED_RANK: N_("As published, on the rank"),
}
FAMILIES = {
    Family.LAST_YEAR: N_("Same as last year"),
    Family.COMBINED: N_("History and features"),
    Family.LINEAR: N_("Linear (OLS or logit)"),
    Family.TREE: N_("Decision tree"),
    Family.FOREST: N_("Random forest"),
    Family.BOOSTING: N_("Boosted trees (XGBoost)"),
}
SPLITS = {
    Split.LATEST_YEAR: N_("The latest year"),
    Split.OTHER_FIRMS: N_("Other enterprises"),
    Split.RANDOM: N_("Random rows"),
    Split.FOLDS: N_("Five folds"),
}
METRICS = {
    Metric.R2: ("R²", N_("The share of the differences that is explained. 1 is perfect, 0 none.")),
    Metric.ADJUSTED_R2: (N_("Adjusted R²"), N_("R², marked down for the number of features.")),
    Metric.RMSE: ("RMSE", N_("The typical error, with large misses counting for more.")),
    Metric.MSE: ("MSE", N_("The mean of the squared errors.")),
    Metric.MAE: ("MAE", N_("The average size of an error.")),
    Metric.MAPE: ("MAPE", N_("The average error as a share of the value, if all are above 0.")),
    Metric.AUC: ("AUC", N_("How often a yes is ranked above a no. 0.5 is chance, 1 perfect.")),
    Metric.BRIER: ("Brier", N_("The mean squared error of the chances. Lower is better.")),
    Metric.ACCURACY: (N_("Accuracy"), N_("The share of enterprises called correctly.")),
}
CLASSES = {
    "no": N_("No"),
    "yes": N_("Yes"),
    "macro": N_("Macro average"),
    "weighted": N_("Weighted average"),
}
SUBGROUPS = {
    "yes": N_("Yes"),
    "no": N_("No"),
    "low": N_("Lowest third"),
    "middle": N_("Middle third"),
    "high": N_("Highest third"),
}
FATES = {
    FeatureOutcome.USED: N_("Used"),
    FeatureOutcome.LACKING: N_("Lacking in the data"),
    FeatureOutcome.SPARSE: N_("Dropped: too often blank"),
    FeatureOutcome.CONSTANT: N_("Dropped: never varies"),
    FeatureOutcome.ALIKE: N_("Dropped: too like another"),
    FeatureOutcome.WEAK: N_("Dropped: low F-score"),
}
GROUPS = {
    "history": N_("Own history"),
    "ownership": N_("Size and ownership"),
    "financial": N_("Finances"),
    "operating": N_("Operations"),
    "pressure": N_("Outside pressure"),
    "responsibility": N_("Social responsibility"),
    "environment": N_("Environment (E)"),
    "society": N_("Society (S)"),
    "governance": N_("Governance (G)"),
    "command": N_("Command regulation"),
    "incentive": N_("Incentive regulation"),
    "industry": N_("Industry"),
    "market": N_("Stock market"),
    "economy": N_("The economy"),
    "other": N_("Other columns"),
}
OPTIMISERS = {
    Optimiser.IHPO: N_("IHPO (improved hunter-prey)"),
    Optimiser.HPO: N_("HPO (hunter-prey)"),
    Optimiser.WOA: N_("WOA (whales)"),
    Optimiser.SSA: N_("SSA (sparrows)"),
    Optimiser.GA: N_("GA (genetic)"),
    Optimiser.BAYESIAN: N_("Bayesian (Optuna)"),
}
WHAT_IF_CAVEAT = N_(
    "This is what the model associates with the change, not proof that the change would cause it. "
    "A yes/no feature becomes yes for a rise and no for a fall."
)


def model_label(score: Score) -> str:
    if score.tuned_by:
        return f"{_(OPTIMISERS[score.tuned_by])} + XGBoost"
    return _(FAMILIES[score.family])


def effect_sentence(study: Study, effect: Effect) -> str:
    is_chance = study.target.scale is TargetScale.YES_NO
    before, after = (
        numeral(each, ".1%")
        if is_chance
        else numeral(each, "z,.3f")
        if abs(each) < 100
        else figure(each)
        for each in (effect.before, effect.after)
    )
    text = _(
        "The average prediction goes from {before} to {after}. It rises for {rising} of the "
        "enterprises and falls for {falling}."
    )
    shares = {"rising": percent(effect.rising), "falling": percent(effect.falling)}
    return text.format(before=before, after=after, **shares)


def modelled_label(inquiry: Inquiry, set_up: SetUp) -> str:
    """The name of the target, on the scale on which this set-up's models predict it."""
    name, scale = target_label(inquiry.study), inquiry.study.target.scale
    less_firm_mean = inquiry.description.published.firm_effects and scale is not TargetScale.YES_NO
    if set_up is SetUp.PUBLISHED_RANK:
        return _("Rank by {name} (1 is best)").format(name=name)
    if set_up is SetUp.DEFAULT:
        return f"ln(1 + {name})" if scale is TargetScale.LOG else name
    return _("{name}, less the enterprise's mean").format(name=name) if less_firm_mean else name


def tuning_outcome(tuning: Tuning | None) -> str:
    if tuning is None or not tuning.courses:
        return _("Tuning stopped before its first result, so the model is unchanged.")
    winner = tuning.winner
    if winner is None:
        text = _("Nothing beat the present model (RMSE {before:.4g}), so it stays.")
        return text.format(before=tuning.start_rmse)
    text = _("Tuned to {shape}. The RMSE over five folds fell from {before:.4g} to {after:.4g}.")
    return text.format(shape=shape_label(winner.shape), before=tuning.start_rmse, after=winner.rmse)
