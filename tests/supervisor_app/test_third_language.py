"""One more file is one more language. This one has Polish plurals and numbers, and mock words."""

import re
import shutil
from datetime import date
from functools import cache

import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QMenu

from engine.jobs.results import load_results
from engine.jobs.sample import sample_sources
from engine.planning.audit.replay_data import read_replay_data
from engine.planning.fieldwork import Outcome
from engine.planning.forms import form_rows
from engine.planning.results.reports import with_reports
from engine.project.project import Project
from engine.session.plans import workbook_verified
from engine.session.session import Session
from engine.tables.cells import vocabulary
from engine.tables.sources import load_sources
from resources import catalogues
from supervisor_app.charts.style import drawn as drawn_chart
from supervisor_app.cli.main import main
from supervisor_app.language import _, numeral, set_language, system_language
from supervisor_app.reports.plan import PlanExport, plan_sheets
from supervisor_app.reports.workbook import write_workbook
from supervisor_app.window.manual import chapters
from supervisor_app.window.rail import STOPS
from supervisor_app.window.theme import translate_qt
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.dates import month_name
from supervisor_app.wording.numbers import amount, percent
from supervisor_app.wording.plans import visit_count
from tests.bureau import drawn, ranking, reported, staff
from tests.translations import forms, started, template, write
from tests.window import close_window, load, open_window, shown_text, visit

ACCENTED = str.maketrans("aeoAEO", "ąęóĄĘÓ")


def pseudo(text):
    """Accents on everything but the placeholders, so that no English reader knows the word."""
    return re.sub(
        r"\{.*?\}|[^{]+", lambda m: m[0] if "{" in m[0] else m[0].translate(ACCENTED), text
    )


@cache
def pseudo_catalogue():
    catalog = started("pl")
    catalog.update(template())
    for each in catalog:
        if each.pluralizable:
            each.string = tuple(pseudo(each.id[1]) + "¹²³"[form] for form in range(3))
        elif each.id:
            each.string = pseudo(forms(each.id)[0])
    catalog["English"].string = "Pseudo"
    catalog["Undo"].string = ""
    catalog["Redo"].flags.add("fuzzy")
    catalog["Quit"].string = 'A "quoted" \\ and\na second line'
    catalog["Rule checks"].string = "Far too long for the name of a sheet: a/b"
    return catalog


@pytest.fixture(autouse=True)
def third_language(isolated, tmp_path, monkeypatch):
    """The application lists its languages once, so what it has learnt from them is forgotten."""
    folder = shutil.copytree(catalogues.TRANSLATIONS, tmp_path / "translations")
    write(folder / "pl.po", pseudo_catalogue())
    monkeypatch.setattr(catalogues, "TRANSLATIONS", folder)
    caches = (catalogues.languages, catalogues.catalogue, form_rows._keys, vocabulary._headers)
    for each in (*caches, vocabulary.recognise):
        each.cache_clear()
    set_language("pl")
    yield
    set_language("en")
    QLocale.setDefault(QLocale.system())
    for each in (*caches, vocabulary.recognise):
        each.cache_clear()


def test_it_is_still_spoken_when_the_uninstaller_has_removed_its_file():
    shutil.rmtree(catalogues.TRANSLATIONS)
    assert _("Files") == "Filęs"


def test_it_follows_the_system(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "pl_PL.UTF-8")
    assert system_language() == "pl"


def test_it_has_its_own_plurals_numbers_and_months():
    counted = ["1 visits¹", "3 visits²", "5 visits³", "12\xa0342 visits²"]
    assert list(map(visit_count, (1, 3, 5, 12_342))) == counted
    assert (numeral(-1234.5, ",.2f"), percent(0.001)) == ("-1\xa0234,50", "<1%")
    assert (amount(1_234_567), month_name(3)) == ("1,23\xa0mln", "marzec")
    assert _("Weight {weight:+g}").format(weight=0.5) == "Węight +0,5"
    assert _("{what} in {year}").format(what="1.5", year=2026) == "1.5 in 2026"


def test_a_charts_ticks_have_its_decimal_mark():
    with drawn_chart(lambda figure, _palette: figure.subplots().plot([0, 1]), (400, 300)) as figure:
        assert "0,4" in [each.get_text() for each in figure.axes[0].get_xticklabels()]


def test_what_is_unfinished_or_has_no_translation_is_in_english():
    assert (_("Undo"), _("Redo")) == ("Undo", "Redo")
    assert _("Quit") == 'A "quoted" \\ and\na second line'
    assert chapters("pl") == chapters("en")


def test_a_command_speaks_it_and_keeps_the_csv_for_scripts(tmp_path, capsys):
    """The file is headed as the blank template would be."""
    headers = ",".join(map(column_label, ("id", "year", "EVA")))
    rows = [f"{n},{year},{int(n % 3 == 0)}" for n in range(1, 40) for year in (2023, 2024)]
    (file := tmp_path / "a.csv").write_text("\n".join([headers, *rows]), encoding="utf-8")
    plans = {}
    for code in ("en", "pl"):
        options = ["--visits", "5", "--seed", "7", "--language", code]
        assert main(["plan", str(file), "--out", str(tmp_path / "plan.csv"), *options]) == 0
        plans[code] = pd.read_csv(tmp_path / "plan.csv", dtype=str)
    assert re.search(r"Ęxpęctęd findings fróm 5 visits³: ąbóut \d,\d", capsys.readouterr().err)
    words = ["checks", "reasons"]
    assert plans["pl"].drop(columns=words).equals(plans["en"].drop(columns=words))


def test_its_results_sheet_loads_back_in_any_language(tmp_path):
    fieldwork, plan = drawn(ranking(30), visits=20, inspectors=staff(4))
    ids = [each.id for each in plan.visits]
    outcomes = dict(zip(ids, Outcome, strict=False))
    outcomes[ids[9]] = (Outcome.PROBLEM, ("EVA", "PES"), date(2025, 1, 9), "Two faults")
    fieldwork, path = reported(fieldwork, plan, outcomes), tmp_path / "plan.xlsx"
    write_workbook(plan_sheets(PlanExport(plan, fieldwork)), path)
    cells = {cell for row in openpyxl.load_workbook(path)["Ręsults"].values for cell in row}
    assert cells >= {"Óutcómę", "Próblęm fóund", "2025-01-09"}

    set_language("en")
    loaded = load_results(load_sources([path]), fieldwork)
    assert (len(loaded.reports), loaded.problems) == (6, ())
    assert with_reports(fieldwork, loaded.reports) == fieldwork
    replayed = workbook_verified(*read_replay_data(load_sources([path])[0]))
    assert Session(Project(fieldwork=fieldwork)).get(replayed).holds


@pytest.mark.parametrize(("code", "cancel"), [("pl", "Anuluj"), ("zh", "取消"), ("en", "Cancel")])
def test_qts_own_texts_follow_the_language(qapp, code, cancel):
    set_language(code)
    translate_qt()
    assert qapp.translate("QPlatformTheme", "Cancel") == cancel


def test_the_window_offers_it_and_shows_every_page_in_it(qapp):
    window = open_window("pl")
    (menu,) = (each for each in window.findChildren(QMenu) if "Language" in each.title())
    menu.aboutToShow.emit()
    offered = [(each.text(), each.isChecked()) for each in menu.actions()]
    load(window, Project(sample_sources("pl", enterprises=200)))
    texts = {name: shown_text(visit(window, name)) for name in list(STOPS)[1:]}
    fields = {each.header: each for each in window.page("ranking").table.array.fields}
    score = fields["Scórę"].text(0)
    weight = window.page("rules").weights.numbers["EVA"]
    typed = weight.text(), weight.valueFromText("-0,7")
    close_window(window)
    assert typed == ("-0,500", -0.7)
    assert {("English", False), ("简体中文", False), ("Pseudo", True)} <= set(offered)
    assert [name for name, text in texts.items() if pseudo(STOPS[name].title) not in text] == []
    assert re.fullmatch(r"-?\d,\d{3}", score)
