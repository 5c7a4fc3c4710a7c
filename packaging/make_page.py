"""Puts the compiled program, its scripts and its licences into one HTML file."""

import argparse
import base64
import gzip
import html
import re
from pathlib import Path

PART_BYTES = 1 << 18


def inline_script(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if re.search(r"</script|<!--", text, re.IGNORECASE):
        raise SystemExit(f"{path} holds text that would end its script element.")
    return text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("template", "program", "loader", "script", "icon", "licences", "out"):
        parser.add_argument(name, type=Path)
    paths = parser.parse_args()

    packed = gzip.compress(paths.program.read_bytes(), mtime=0)
    parts = [base64.b64encode(packed[at : at + PART_BYTES]).decode() for at in range(0, len(packed), PART_BYTES)]
    fields = {
        "ICON": base64.b64encode(paths.icon.read_bytes()).decode(),
        "PART_COUNT": str(len(parts)),
        "PARTS": "\n".join(f'<script>blockscope.addPart("{part}")</script>' for part in parts),
        "LOADER": inline_script(paths.loader),
        "SCRIPT": inline_script(paths.script),
        "LICENCES": html.escape(paths.licences.read_text(encoding="utf-8")),
    }
    page = re.sub(r"@([A-Z_]+)@", lambda match: fields[match[1]], paths.template.read_text(encoding="utf-8"))
    paths.out.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
