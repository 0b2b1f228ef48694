"""The scripts, styles and templates, joined as a page needs them."""

from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"

templates = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


@cache
def shared_script() -> str:
    return _joined("dom.js", "packing.js", "table.js", "viewer.js", "games/*.js")


@cache
def shared_styles() -> str:
    return _joined("base.css", "table.css", "timeline.css", "games/*.css")


@cache
def report_script() -> str:
    return shared_script() + _joined("report.js")


@cache
def report_styles() -> str:
    return shared_styles() + _joined("report.css")


def policy_source(inline: str) -> str:
    """What a content security policy says to allow this inline script or style, and no other."""
    return f"'sha256-{b64encode(sha256(inline.encode()).digest()).decode()}'"


def _joined(*patterns: str) -> str:
    return "".join(path.read_text("utf-8") for pattern in patterns for path in sorted(_STATIC.glob(pattern)))
