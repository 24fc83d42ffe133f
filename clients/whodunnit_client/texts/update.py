"""`make texts`: extracts every domain's template, and brings the translations in line with it."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import polib

from whodunnit_client.texts.catalogues import LANGUAGES, LOCALE

_DOMAIN = re.compile(r'^_ = translator\("(\w+)"\)', re.MULTILINE)
_SCRIPT_TEXT = re.compile(r'\b_\(\s*("(?:[^"\\]|\\.)*")')
_HEADER = {
    "Project-Id-Version": "whodunnit",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
}


def _python_texts(source: str) -> Iterator[str]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if isinstance(call.func, ast.Name) and call.func.id == "_":
            yield ast.literal_eval(call.args[0])


def extract(root: Path) -> dict[str, list[str]]:
    """Find the texts of each domain. Those of the browser's scripts make up `web`."""
    found: dict[str, list[str]] = defaultdict(list)
    for path in sorted(root.rglob("*.py")):
        source = path.read_text(encoding="utf-8")
        if domain := _DOMAIN.search(source):
            found[domain[1]] += _python_texts(source)
    for path in sorted(root.rglob("*.js")):
        found["web"] += map(json.loads, _SCRIPT_TEXT.findall(path.read_text(encoding="utf-8")))
    return {domain: list(dict.fromkeys(texts)) for domain, texts in found.items() if texts}


def _save(path: Path, entries: list[polib.POEntry], **header: str) -> None:
    file = polib.POFile(wrapwidth=100)
    file.metadata = {**_HEADER, **header}
    file.extend(entries)
    file.save(str(path), newline="\n")


def _merge(template: Path, code: str) -> None:
    path = LOCALE / code / f"{template.stem}.po"
    old = {e.msgctxt or e.msgid: e for e in polib.pofile(str(path))} if path.exists() else {}
    entries = list(polib.pofile(str(template)))
    for entry in entries:
        if known := old.get(entry.msgctxt or entry.msgid):
            entry.msgstr = known.msgstr
            entry.flags = known.flags if known.msgid == entry.msgid else ["fuzzy"]
    _save(path, entries, Language=code)
    if missing := sum(not entry.translated() for entry in entries):
        print(f"{path}: {missing} to translate")


def main() -> None:
    for domain, texts in extract(LOCALE.parent).items():
        _save(LOCALE / f"{domain}.pot", [polib.POEntry(msgid=text) for text in texts])
    for template in sorted(LOCALE.glob("*.pot")):
        for code in LANGUAGES[1:]:
            _merge(template, code)


if __name__ == "__main__":
    main()
