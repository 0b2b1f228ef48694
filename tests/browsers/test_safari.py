"""The pages and the reports use nothing that Safari 15 lacks, by MDN's data. No Safari is run."""

import subprocess
from pathlib import Path

from tests.support.node import install_packages, needs_node

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
pytestmark = needs_node
NEWER = {
    "a.js": {
        "AbortSignal.any([]);": "AbortSignal.any",
        "Object.groupBy([], String);": "Object.groupBy",
        "[].toSorted();": "toSorted",
        "document.forms[0].requestSubmit();": "requestSubmit",
        "new DecompressionStream('gzip');": "DecompressionStream",
        "navigator.wakeLock.request();": "navigator.wakeLock",
        "/(?<=a)b/;": "lookbehind",
        "await 1;": "top-level await",
        "class A { static {} }": "static {}",
        "h('p', { popover: true });": "popover",
    },
    "b.js": {"/[a]/v;": "syntax after ES2022"},
    "a.css": {
        "p { container-type: size }": "container-type",
        "p { width: 3cqw }": "cqw",
        "p { --tone: color-mix(in srgb, red, blue) }": "color-mix()",
        "p { grid-template-rows: subgrid }": "grid-template-rows: subgrid",
        "p { backdrop-filter: none }": "backdrop-filter",
        "p:user-invalid { color: red }": ":user-invalid",
        "@container (min-width: 1px) {}": "@container",
        "@media (width < 1px) {}": "a range in a media query",
        "p { & b { color: red } }": "nesting",
    },
}


def newer_in(files):
    install_packages(HERE)
    return subprocess.check_output(["node", HERE / "newer.js", *files], text=True).splitlines()


def test_no_page_uses_anything_newer():
    homes = [ROOT / name for name in ("referee", "replay", "clients/referee_web")]
    files = [path for home in homes for kind in ("js", "css") for path in home.rglob(f"*.{kind}")]
    assert len(files) > 50
    assert newer_in(files) == []


def test_each_kind_of_newer_thing_is_found(tmp_path):
    for name, lines in NEWER.items():
        (tmp_path / name).write_text("\n".join(lines))
    assert newer_in(tmp_path / name for name in NEWER) == [
        f"{tmp_path / name}:{line}: {what}"
        for name, lines in NEWER.items()
        for line, what in enumerate(lines.values(), 1)
    ]
