"""The docs' example runs, and their links lead somewhere."""

import re
from pathlib import Path

from engine.jobs.sample import sample_sources

ROOT = Path(__file__).parents[1]


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample").mkdir()
    for source in sample_sources(enterprises=150):
        Path("sample", source.name).write_bytes(source.data)
    text, names = (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), {}
    exec(text.split("```python")[1].split("```")[0], names)
    assert len(names["visits"]) == 20
    assert names["shap_values"].shape == (5, len(names["ranking"].drivers))


def test_every_link_leads_to_a_file():
    links = [
        page.parent / target
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert links and [each for each in links if not each.exists()] == []
