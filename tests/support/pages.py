"""Run the code blocks of a Markdown page."""

from pathlib import Path

from markdown_it import MarkdownIt


def blocks(page):
    return [token for token in MarkdownIt().parse(page.read_text(encoding="utf-8")) if token.type == "fence"]


def with_python(pages):
    return [page for page in pages if any(block.info == "python" for block in blocks(page))]


def save_files(page):
    for block in blocks(page):
        _save(block)


def _save(block):
    """A block opened as ```toml title="team.toml" is saved under that name, for later blocks to read."""
    if title := block.info.partition(" title=")[2]:
        Path(title.strip('"')).write_text(block.content, encoding="utf-8")


def run(page):
    namespace = {"__name__": "__main__"}
    for block in blocks(page):
        _save(block)
        if block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)
