"""Bring every catalogue up to date with the texts in the code, compile it, and start any named.

uv run python -m tests.translations [CODE...]
"""

import io
import sys
from datetime import UTC, datetime
from importlib.metadata import version

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from engine.planning.forms.form_rows import form_words
from engine.tables.cells.vocabulary import terms
from resources import FOLDER
from resources.catalogues import TRANSLATIONS

ROOT = FOLDER.parent
SOURCES = [*sorted(ROOT.glob("supervisor_app/**/*.py")), ROOT / "installer/linux/share/setup.py"]
# The functions that mark a text, and which of their arguments are the context and the texts.
MARKERS = {"_": None, "N_": None, "pgettext": ((1, "c"), 2), "ngettext": (1, 2), "Nn_": (1, 2)}
HEADING = "# The texts of Precise Supervision. docs/translating.md says how to work on this file."


def template():
    """Every text to translate: those marked in the code, the column labels and the form words."""
    texts = Catalog()
    for path in SOURCES:
        place = [(path.relative_to(ROOT).as_posix(), None)]
        found = extract_from_file("python", path, MARKERS, ["Translators:"], None, True)
        for _line, text, comments, context in found:
            texts.add(text, locations=place, auto_comments=comments, context=context)
    for term in terms().values():
        texts.add(term.label, locations=[("resources/vocabulary", None)], context="column")
    for topic, words in form_words().items():
        for word in words.values():
            place = [("resources/planning.toml", None)]
            texts.add(word.label, locations=place, context=f"form: {topic}")
    return texts


def started(code):
    """An empty catalogue. Babel knows the language's plural forms, and refuses an unknown code."""
    return Catalog(
        code,
        header_comment=HEADING,
        project="precise-supervision",
        version=version("precise-supervision"),
        revision_date=datetime.now(UTC),
        msgid_bugs_address=" ",
        last_translator=" ",
        language_team=" ",
        fuzzy=False,
    )


def read(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(path, catalog):
    for message in catalog:
        # Babel takes the "% i" of "95% interval" for a placeholder, and editors would check it.
        message.flags.discard("python-format")
    with path.open("wb") as file:
        write_po(file, catalog, width=100, ignore_obsolete=True, include_lineno=False)
    path.with_suffix(".mo").write_bytes(compiled(path))


def compiled(path):
    """What the application reads. An empty or fuzzy translation is left out."""
    write_mo(file := io.BytesIO(), read(path))
    return file.getvalue()


def update(path, texts):
    """Returns how many texts are left to translate or, being fuzzy, to check."""
    catalog = read(path) if path.exists() else started(path.stem)
    catalog.update(texts, update_creation_date=False)
    write(path, catalog)
    return sum(each.fuzzy or not all(forms(each.string)) for each in catalog if each.id)


def forms(text):
    """Babel holds a text as a string, and one with plural forms as a sequence."""
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


if __name__ == "__main__":
    named = {TRANSLATIONS / f"{code}.po" for code in sys.argv[1:]}
    for file in sorted(named | set(TRANSLATIONS.glob("*.po"))):
        print(f"{file.name}: {update(file, template())} to translate or check")
