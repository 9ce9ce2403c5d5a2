"""The names by which columns are shown."""

import pytest

from supervisor_app.wording.columns import column_label


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("EVA", "Environmental violation"),
        ("n_spills", "Number of spills"),
        ("sludge_t", "Sludge (t)"),
        ("levy_eur", "Levy (EUR)"),
        ("Vitamin T", "Vitamin T"),
        ("t", "T"),
        ("_", ""),
    ],
)
def test_a_code_is_made_readable(name, shown):
    assert column_label(name) == shown


def test_the_users_own_name_wins():
    assert column_label("EVA", {"EVA": "Breach"}) == "Breach"
