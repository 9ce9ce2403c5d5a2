"""Every text has its translations, every problem its message, and numbers follow the language."""

import ast
import gettext
import io
import re
import subprocess
import sys
from datetime import datetime
from enum import StrEnum
from functools import cache
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import supervisor_app
from engine.planning.forms.form_rows import form_words, meaning
from engine.planning.problems import PlanningProblem
from engine.problems import Problem
from engine.tables.cells.vocabulary import recognise, terms
from resources.catalogues import TRANSLATIONS, catalogue, languages
from supervisor_app.language import (
    _,
    current_language,
    ngettext,
    pgettext,
    set_language,
    system_language,
)
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.dates import date_and_time, month_name
from supervisor_app.wording.numbers import amount
from supervisor_app.wording.plans import form_word, visit_count
from supervisor_app.wording.problems import message
from tests.translations import MARKERS, SOURCES, compiled, forms, read, template, update

SOURCE = Path(supervisor_app.__file__).parent
each_translation = pytest.mark.parametrize("code", languages()[1:])


@cache
def entries(code):
    return [each for each in read(TRANSLATIONS / f"{code}.po") if each.id]


@cache
def marked_texts():
    return {(each.context, forms(each.id)) for each in template() if each.id}


def translated_texts(code):
    return {(each.context, forms(each.id)) for each in entries(code) if all(forms(each.string))}


def placeholders(text):
    return {(name, spec) for _text, name, spec, _conversion in Formatter().parse(text) if name}


@each_translation
def test_every_text_is_translated(code):
    assert marked_texts() - translated_texts(code) == set(), "See docs/translating.md."


@each_translation
def test_no_translation_is_left_over(code):
    assert {(each.context, forms(each.id)) for each in entries(code)} - marked_texts() == set()


@each_translation
def test_no_translation_is_fuzzy(code):
    assert [each.id for each in entries(code) if each.fuzzy] == []


@each_translation
def test_translations_keep_their_placeholders(code):
    """The form for a single thing may leave its count out, so only the last must have them all."""
    for each in entries(code):
        wanted = placeholders(forms(each.id)[-1])
        assert placeholders(forms(each.string)[-1]) == wanted, each.id
        assert all(placeholders(text) <= wanted for text in forms(each.id) + forms(each.string))


@pytest.mark.parametrize("path", sorted(TRANSLATIONS.glob("*.po")), ids=lambda path: path.stem)
def test_the_compiled_catalogue_is_up_to_date(path):
    found, wanted = catalogue(path.stem), gettext.GNUTranslations(io.BytesIO(compiled(path)))
    # The header names the version of Babel that compiled it.
    assert found._catalog | {"": ""} == wanted._catalog | {"": ""}, "See docs/translating.md."
    assert found.info()["plural-forms"] == wanted.info()["plural-forms"]


def test_a_new_catalogue_is_started_with_every_text_left_to_translate(tmp_path):
    assert update(tmp_path / "de.po", template()) == len(marked_texts())
    assert (tmp_path / "de.mo").is_file()


def test_every_marked_text_can_be_extracted():
    """An f-string cannot be, and of two texts with the same singular only one would be."""
    plurals = {}
    for file in SOURCES:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in MARKERS:
                where = f"{file}:{node.lineno}"
                assert not any(isinstance(each, ast.JoinedStr) for each in node.args), where
                if name != "pgettext" and isinstance(node.args[0], ast.Constant):
                    many = [each.value for each in node.args[1:2]]
                    assert plurals.setdefault(node.args[0].value, many) == many, where


@pytest.mark.parametrize("code", languages())
def test_what_is_exported_in_a_language_is_read_back(code):
    set_language(code)
    columns = [name for name, term in terms().items() if term.kind]
    assert [recognise(column_label(name))[0] for name in columns] == columns
    for topic, words in form_words().items():
        assert [meaning(topic, form_word(topic, key)) for key in words] == list(words)


def test_every_kind_of_problem_has_a_message():
    kinds = []
    for file in (SOURCE.parent / "engine").rglob("*.py"):
        for name in re.findall(r"class (\w+Problem)\(StrEnum\)", file.read_text(encoding="utf-8")):
            module = ".".join(file.relative_to(SOURCE.parent).with_suffix("").parts)
            kinds += getattr(import_module(module), name)
    assert kinds
    for kind in kinds:
        assert isinstance(kind, StrEnum)
        area = import_module(f"supervisor_app.wording.messages.{kind.partition('.')[0]}")
        assert kind in area.MESSAGES


@pytest.mark.parametrize(("value", "code"), [("zh_CN.UTF-8", "zh"), ("zh_TW", "zh"), ("de", "en")])
def test_the_default_language_follows_the_system(monkeypatch, value, code):
    monkeypatch.setenv("LANGUAGE", value)
    assert system_language() == code


def test_only_a_listed_code_becomes_the_language():
    set_language("../zh")
    assert current_language() == "en"


def test_english_has_two_plural_forms_and_chinese_one():
    assert list(map(visit_count, (0, 1, 1200))) == ["0 visits", "1 visit", "1,200 visits"]
    set_language("zh")
    assert [ngettext("year", "years", count) for count in (1, 2)] == ["年", "年"]


def test_a_problems_message_agrees_with_its_count():
    one, two = (Problem.of(PlanningProblem.ADDED_OVER_CAP, id="A", cap=cap) for cap in (1, 2))
    assert "its one routine visit this year" in message(one)
    assert "its 2 routine visits this year" in message(two)


def test_a_word_is_translated_by_its_context():
    set_language("zh")
    assert (_("Ranking"), pgettext("work in progress", "Ranking")) == ("企业排序", "正在排序")


@pytest.mark.parametrize(
    ("code", "amounts", "month", "time"),
    [
        ("en", ["0.125", "56,789", "-12.3M", "2.5B"], "March", "Mar 4, 2026, 3:06:07\xa0PM"),
        ("zh", ["0.125", "5.68万", "-1235万", "25亿"], "3月", "2026年3月4日 15:06:07"),
    ],
)
def test_amounts_and_dates_are_written_as_the_language_does(code, amounts, month, time):
    set_language(code)
    assert list(map(amount, (0.125, 56_789, -12_345_678, 2.5e9))) == amounts
    assert amount(1e300) == "1e+300"
    assert (month_name(3), date_and_time(datetime(2026, 3, 4, 15, 6, 7))) == (month, time)


def test_babel_is_not_loaded_for_texts_nor_a_catalogue_for_english():
    script = """if True:
        import sys
        opened = []
        sys.addaudithook(lambda event, what: event == "open" and opened.append(str(what[0])))
        import supervisor_app.window.shell
        from supervisor_app.language import _, numeral, set_language
        assert (_("Files"), numeral(1234)) == ("Files", "1,234")
        assert not [name for name in opened if name.endswith("zh.mo")]
        set_language("zh")
        assert _("Files") != "Files"
        assert "babel" not in sys.modules
    """
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
