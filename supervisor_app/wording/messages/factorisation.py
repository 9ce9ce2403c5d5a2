"""Messages about the settings of the factorisation."""

from engine.factorisation.settings import FactorisationProblem
from supervisor_app.language import N_

MESSAGES = {
    FactorisationProblem.OUT_OF_RANGE: N_(
        "The pattern setting “{setting}” must lie between {low} and {high}. Correct it in the "
        "rules file."
    ),
}
