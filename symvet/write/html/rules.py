"""The statement of each rule that a proof cites, from the manual, which is shipped with the package."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from markupsafe import Markup

_PACKAGE = Path(__file__).parents[2]


@cache
def statements() -> dict[str, Markup]:
    from markdown_it import MarkdownIt

    folder = _PACKAGE if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent
    rows = re.findall(r"(?m)^\| `([^`]+)` \| (.*) \|$", (folder / "docs" / "rules.md").read_text(encoding="utf-8"))
    markdown = MarkdownIt("zero").enable(["backticks", "escape"])
    unlinked = ((name, re.sub(r"\[([^]]+)\]\([\w.#-]+\.md[^)]*\)", r"\1", text)) for name, text in rows)
    return {name: Markup(markdown.renderInline(text.replace(r"\|", "|"))) for name, text in unlinked}
