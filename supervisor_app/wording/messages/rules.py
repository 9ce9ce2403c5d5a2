"""Messages about weights, indicators and rules files."""

from engine.supervision.problems import RulesProblem
from supervisor_app.language import N_

MESSAGES = {
    RulesProblem.NO_INDICATORS: N_(
        "No column is an indicator yet. Give a yes/no column a weight: on the Data page, or with "
        "--weight NAME=VALUE. Yes/no columns found: {columns}."
    ),
    RulesProblem.NO_SUCH_COLUMN: N_(
        "There is a weight for “{column}”, but no such column was read. Check the spelling. "
        "Yes/no columns found: {columns}."
    ),
    RulesProblem.NOT_YES_NO: N_(
        "“{column}” holds values other than yes and no, so it cannot be an indicator. Remove its "
        "weight, or correct its values."
    ),
    RulesProblem.UNREADABLE: N_(
        "This is not a preset (default, published) or a rules file that this version reads "
        "({cause}). Save the rules again from the Rules page."
    ),
    RulesProblem.OUT_OF_RANGE: N_(
        "The rules hold an impossible “{setting}”. Weights lie between -1000 and 1000, each "
        "indicator appears once, and the lower threshold comes first."
    ),
    RulesProblem.NO_SUCH_RISK: N_(
        "A greenwashing or ESG risk has a weight, but this data cannot score it. That weight "
        "changes nothing."
    ),
    RulesProblem.WEIGHT_REWARDS_BAD: N_(
        "The weight of “{column}” gives a better score for its bad value. Check its sign."
    ),
}
