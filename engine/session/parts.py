"""The parts of a Project that values name as their inputs."""

from engine.session.values import ProjectPart

PROJECT = ProjectPart(lambda project: project)
SOURCES = ProjectPart(lambda project: project.sources)
FILE_NAMES = ProjectPart(lambda project: sorted(each.name for each in project.sources))
READ_OPTIONS = ProjectPart(lambda project: project.options)

RULES = ProjectPart(lambda project: project.rules)
FIT_RULES = ProjectPart(lambda project: project.rules.for_fitting)
"""The rules without what plays no part in a fit, so that moving a weight costs no new one."""
INDICATORS_TO_READ = ProjectPart(lambda project: project.rules.for_fitting.indicators)

FIELDWORK = ProjectPart(lambda project: project.fieldwork)
FIELD_RESULTS = ProjectPart(FIELDWORK.pick, lambda old, new: old.reports == new.reports)
"""The fieldwork, for a value that reads only what the visits found."""
PLANS = ProjectPart(lambda project: project.fieldwork.plans)
DRAWS = ProjectPart(lambda project: [plan.uid for plan in project.fieldwork.plans])
VISITS_WANTED = ProjectPart(lambda project: project.fieldwork.settings.visits)
