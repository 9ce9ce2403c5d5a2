"""Every benchmark, or those named, each in a process of its own.

python -m tests.benchmarks [NAME...]
"""

import compileall
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = sorted(each.stem for each in FOLDER.glob("[a-z]*.py") if each.stem != "inputs")

for package in ("engine", "supervisor_app", "resources"):
    compileall.compile_dir(FOLDER.parents[1] / package, quiet=1)
for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"The benchmarks are: {', '.join(NAMES)}")
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
