"""Links are written for the repository. This puts what they point to outside docs/ on the site, and adjusts them."""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[1]
TOP_PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md"}
LINK = re.compile(r"(?<=\]\()[\w./-]+(?=[#)])")
LANGUAGES = {".py": "python", ".mjs": "javascript", ".toml": "toml"}


def _origin(file: File) -> str:
    """A page's path in the repository."""
    return next((path for path, page in TOP_PAGES.items() if page == file.src_uri), f"docs/{file.src_uri}")


def _target(file: File, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(_origin(file)), link))


def _on_site(path: str) -> str:
    return path.removeprefix("docs/") if path.startswith("docs/") else TOP_PAGES.get(path, f"source/{path}.md")


def on_files(files: Files, config: MkDocsConfig) -> None:
    for path, page in TOP_PAGES.items():
        files.append(File.generated(config, page, content=(ROOT / path).read_text(encoding="utf-8")))
    linked = {_target(file, link) for file in files.documentation_pages() for link in LINK.findall(file.content_string)}
    for path in linked:
        source, page = ROOT / path, _on_site(path)
        if page.startswith("source/") and source.is_file():  # otherwise MkDocs reports the broken link
            listing = f"# {path}\n\n````{LANGUAGES.get(source.suffix, '')}\n{source.read_text(encoding='utf-8')}````\n"
            files.append(File.generated(config, page, content=listing, inclusion=InclusionLevel.NOT_IN_NAV))


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    if page.file.src_uri.startswith("source/"):
        return markdown
    here = posixpath.dirname(page.file.src_uri) or "."
    return LINK.sub(lambda link: posixpath.relpath(_on_site(_target(page.file, link[0])), here), markdown)
