"""The README and the pages under docs/, read as Markdown."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return str(self.path.relative_to(ROOT))

    @cached_property
    def tokens(self):
        return MarkdownIt().enable("table").parse(self.path.read_text(encoding="utf-8"))

    def inline(self, *types):
        return [child for token in self.tokens for child in token.children or () if child.type in types]

    @property
    def fences(self):
        return [token for token in self.tokens if token.type == "fence"]

    @property
    def code(self):
        """Each line of code, in a block or a sentence, with any line that continues it."""
        pieces = (token.content.replace("\\\n", " ") for token in self.fences + self.inline("code_inline"))
        return [line for piece in pieces for line in piece.splitlines()]

    @property
    def links(self):
        return [token.attrGet("href") or token.attrGet("src") for token in self.inline("link_open", "image")]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        headings = (self.tokens[n + 1] for n, token in enumerate(self.tokens) if token.type == "heading_open")
        return {re.sub(r"[^\w -]", "", heading.content.lower()).replace(" ", "-") for heading in headings}


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]]
