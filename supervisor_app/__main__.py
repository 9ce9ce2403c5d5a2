"""`python -m supervisor_app` is the same as `precise-supervision`."""

from supervisor_app.cli.main import run

run()
