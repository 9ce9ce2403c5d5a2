"""What both installers must do: serve the main job, upgrade in place, and leave projects alone."""

from collections.abc import Callable
from pathlib import Path

from engine.project.naming import SUFFIX
from installer.proof.commands import use_commands
from installer.proof.job import Copy, check, reopened, use_window
from installer.pruning import files_in

FOLDER = "环境 监管 tools"
_STILL_OPEN = 3
_NOTICES = ("README.txt", "python/python/LICENSE", "qt/LGPL-3.0.txt", "fonts/LICENSE.txt")

# Runs the installer or the uninstaller, and expects this exit status.
type Step = Callable[[int], object]


def live_through(
    copy: Copy, folder: Path, home: Path, work: Path, upgrade: Step, uninstall: Step
) -> None:
    """`folder` holds a fresh installation, and `home` is where it should keep its own data."""
    installed = files_in(folder)
    check(all((folder / "licences" / name).is_file() for name in _NOTICES), "licences are carried")
    compiled = {path.parent.with_name(path.name.split(".cpython")[0]) for path in installed}
    sources = {path.with_suffix("") for path in copy.site.rglob("*.py")}
    check(sources <= compiled, f"all {len(sources):,} modules are byte-compiled")

    project = folder / f"我的 项目{SUFFIX}"
    plan = use_window(copy, work, project)
    use_commands(copy, work, project)
    check(set(files_in(folder)) == {*installed, project}, "use adds nothing to the installation")
    with reopened(copy, work, project, plan):
        upgrade(_STILL_OPEN)
        check(all(path.exists() for path in installed), "an upgrade is refused while it is open")

    buried = copy.site / "engine" / project.name
    buried.write_bytes(project.read_bytes())
    own = {path: path.read_bytes() for path in (project, buried, *files_in(home))}
    replaced = copy.site / "engine" / "__init__.py"
    replaced.write_bytes(b"")
    upgrade(0)
    same_files = set(files_in(folder)) == {*installed, project, buried}
    check(same_files and replaced.read_bytes(), "it upgrades in place")
    uninstall(0)
    check(set(files_in(folder)) == {project, buried}, "uninstalling leaves only the projects")
    unchanged = all(path.read_bytes() == data for path, data in own.items())
    check(files_in(home) and unchanged, "projects and settings are unchanged")
