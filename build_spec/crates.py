"""The Rust crates inside a wheel, from its bill of materials."""

import json
import re
import sys
from importlib import metadata

_HEADING = """It is compiled together with Rust's standard library (MIT OR Apache-2.0) and these crates,
whose copyright is their authors'. The licences follow."""
# Each of these has its text in build_spec/licences, or in Rust.txt there. Unlicense is only ever offered beside MIT.
TEXTS = ("Rust", "MIT", "Apache-2.0", "Unicode-3.0", "Zlib")
_COVERED = {*TEXTS, "BSD-3-Clause", "Unlicense", "AND", "OR"}


def crates_in(package: metadata.Distribution) -> str:
    """A list to print, or blank where there are none."""
    bills = (file for file in package.files or () if file.match("sboms/*.json"))
    parts = [part for bill in bills for part in json.loads(bill.read_text("utf-8")).get("components", ())]
    lines = []
    for crate in parts:
        if crate.get("purl", "").startswith("pkg:cargo/") and crate.get("scope") != "excluded":
            terms = " AND ".join(each.get("expression") or each["license"]["id"] for each in crate["licenses"])
            if unknown := set(re.findall(r"[\w.-]+", terms)) - _COVERED:
                sys.exit(f"{crate['name']}, in {package.name}, is under {', '.join(unknown)}. Add that in crates.py.")
            authors = re.sub(r"\s*<.*?>", "", crate.get("author") or f"The {crate['name']} developers")
            sources = [link["url"] for link in crate.get("externalReferences", ()) if link["type"] == "vcs"]
            lines.append("\n    ".join([f"{crate['name']} {crate['version']}: {terms}", authors, *sources]))
    return "\n\n".join([_HEADING, "\n".join(lines)]) if lines else ""
