"""Gathering the licence of everything that is bundled, and refusing the GPL."""

import json
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from installer.pruning import files_in
from installer.tools import NAME, Failure

_TEXTS = Path(__file__).with_name("licence_texts")
_QT = ("pyside6_essentials", "shiboken6")
_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_GPL = re.compile(r"(?<!L)GPL|GNU (Affero )?General Public", re.IGNORECASE)
# SQLite is in the public domain, and has no licence to carry.
_NEEDS_NO_TEXT = "blessing"
_HEADING = """\
Third-party software in Precise Supervision. Each licence is in the folder named last.
精准监管所含的第三方软件。许可证全文见每行末尾所列的文件夹。
"""


@dataclass(frozen=True)
class Component:
    """`texts` maps each licence file's name in `folder` to where it is now."""

    name: str
    version: str
    licence: str
    folder: str
    texts: Mapping[str, Path]


def is_gpl(licence: str) -> bool:
    """Whether the GPL applies whichever choice an SPDX expression, or a licence's name, offers."""
    while group := re.search(r"\(([^()]*)\)", licence):
        licence = licence.replace(group[0], " GPL " if is_gpl(group[1]) else " other ")
    return all(_GPL.search(choice) for choice in licence.split(" OR "))


def collect_licences(runtime: Path, site: Path, out: Path) -> None:
    fonts = _texts_in(site / "resources" / "fonts", only_licences=True)
    components = [
        *_conda_packages(runtime),
        *(_wheel(each) for each in distributions(path=[str(site)]) if each.name != NAME),
        Component("Fonts", "", "Apache-2.0", "fonts", fonts),
    ]
    lines = [_HEADING]
    for each in sorted(components, key=lambda each: each.name.lower()):
        if is_gpl(each.licence):
            raise Failure(f"{each.name} is under the GPL ({each.licence}) and cannot be bundled.")
        if not each.texts and each.licence != _NEEDS_NO_TEXT:
            raise Failure(f"{each.name} comes with no licence text.")
        for name, source in each.texts.items():
            copy = out / each.folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        where = each.folder if each.texts else "(public domain)"
        lines.append(f"{each.name:<22}{each.version:<14}{each.licence:<54} {where}")
    (out / "README.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _texts_in(folder: Path, *, only_licences: bool = False) -> dict[str, Path]:
    return {
        str(path.relative_to(folder)): path
        for path in files_in(folder)
        if not only_licences or _LICENCE_FILE.search(path.name)
    }


def _conda_packages(runtime: Path) -> Iterator[Component]:
    for path in (runtime / "conda-meta").glob("*.json"):
        record = json.loads(path.read_bytes())
        texts = _texts_in(Path(record["extracted_package_dir"], "info", "licenses"))
        name = record["name"]
        yield Component(name, record["version"], record["license"], f"python/{name}", texts)


def _wheel(wheel: Distribution) -> Component:
    if wheel.name.lower() in _QT:
        # Their wheels carry only the text of the commercial licence.
        return Component(wheel.name, wheel.version, _licence(wheel), "qt", _texts_in(_TEXTS))
    texts = {
        "/".join(part for part in file.parts[1:] if part != "licenses"): Path(file.locate())
        for file in wheel.files or ()
        if (_LICENCE_FILE.search(file.name) or "licenses" in file.parts)
        and file.suffix != ".py"
        and Path(file.locate()).is_file()
    }
    return Component(wheel.name, wheel.version, _licence(wheel), f"wheels/{wheel.name}", texts)


def _licence(wheel: Distribution) -> str:
    """Wheels state it in one of three fields, and the oldest may hold a whole text."""
    metadata = wheel.metadata
    classifiers = [
        each.rpartition(" :: ")[2]
        for each in metadata.get_all("Classifier", [])
        if each.startswith("License ::")
    ]
    stated = metadata.get("License-Expression") or " AND ".join(classifiers)
    stated = stated or metadata.get("License", "").partition("\n")[0]
    if not stated:
        raise Failure(f"{wheel.name} does not state its licence.")
    return stated
