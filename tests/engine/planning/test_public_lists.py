"""Who may be named on the positive list."""

from engine.jobs.rank import rank
from engine.jobs.read import read
from engine.planning.public_lists import positive_list
from engine.supervision.rules import Rules
from engine.tables.sources import Source

TABLE = b"""id,year,EVA,ISO14001
clean,2015,0,1
clean,2020,0,1
long ago,2015,1,1
long ago,2020,0,1
never seen,2020,,1
"""


def test_class_a_is_not_enough_without_a_clean_record_in_every_year():
    panel = read([Source("t.csv", TABLE)])
    assessment = rank(panel, Rules(vetoes=False, cuts=(-9, -9)))
    assert assessment.classes.tolist() == ["A"] * 3
    assert assessment.enterprises["id"][positive_list(assessment, panel)].tolist() == ["clean"]
