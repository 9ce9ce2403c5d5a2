"""A system to build for, as runtime.toml describes it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Platform:
    """`library` and `unused` are relative to the runtime's folder, and `qt` to site-packages."""

    name: str
    conda_platform: str
    wheel_platform: str
    library: str
    packages: list[str]
    qt: str
    plugins: list[str]
    unused: list[str]

    def site(self, runtime: Path) -> Path:
        return runtime / self.library / "site-packages"


def target(name: str) -> Platform:
    described = tomllib.loads(Path(__file__).with_name("runtime.toml").read_text(encoding="utf-8"))
    own, shared = described[name], described["everywhere"]
    own["plugins"] += shared["plugins"]
    own["unused"] += [f"{own['library']}/{pattern}" for pattern in shared["unused"]]
    return Platform(name, **own)
