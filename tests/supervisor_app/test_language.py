"""Every string that a user sees has its Chinese, and every kind of problem has its message."""

import ast
import json
import re
from collections import defaultdict
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from string import Formatter

import pytest

import supervisor_app
from resources import FOLDER
from supervisor_app.language import _, catalogue, plural, set_language, system_language

SOURCE = Path(supervisor_app.__file__).parent


def marked_texts():
    texts = {}
    for file in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("_", "N_", "plural"):
                text = node.args[-1]
                assert not isinstance(text, ast.JoinedStr), f"{file}:{node.lineno} is an f-string"
                if isinstance(text, ast.Constant):
                    texts[text.value] = str(file.relative_to(SOURCE))
    return texts


def placeholders(text):
    return {name for _text, name, _spec, _conversion in Formatter().parse(text) if name}


def test_every_text_has_its_chinese():
    missing = {text: file for text, file in marked_texts().items() if text not in catalogue("zh")}
    assert not missing, "\n".join(f"{file}: {text!r}" for text, file in missing.items())


def test_no_translation_is_left_over():
    assert set(catalogue("zh")) - set(marked_texts()) == set()


def test_translations_keep_their_placeholders():
    pairs = catalogue("zh").items()
    assert [key for key, text in pairs if placeholders(key) != placeholders(text)] == []


def test_a_text_has_one_translation():
    found = defaultdict(dict)
    for file in (FOLDER / "translations" / "zh").glob("*.json"):
        for key, text in json.loads(file.read_bytes()).items():
            found[key][text] = file.name
    assert {key: texts for key, texts in found.items() if len(texts) > 1} == {}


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


def test_chinese_has_one_plural_form():
    assert plural(1, "one", "sheet {name}") == "one"
    set_language("zh")
    assert plural(1, "one", "sheet {name}") == _("sheet {name}") != "sheet {name}"
