"""Every python block in the README and docs/ runs: a page's blocks in order, in one namespace, in an empty folder."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


def run(page):
    """A block opened as ```toml title="team.toml" is saved under that name, for later blocks to read."""
    namespace = {"__name__": "__main__"}
    for block in blocks(page):
        language, _, title = block.info.partition(" title=")
        if title:
            Path(title.strip('"')).write_text(block.content, encoding="utf-8")
        elif language == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(block.info == "python" for block in blocks(page))],
    ids=lambda page: page.relative_to(ROOT).as_posix(),
)
def test_the_python_on_a_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(page)


def test_a_broken_block_fails_at_its_line(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```python\nzero = 0\n```\n\n```python\n1 / zero\n```\n")
    with pytest.raises(ZeroDivisionError) as raised:
        run(page)
    assert raised.traceback[-1].lineno + 1 == 6
