"""Reads the receipts that players kept."""

import json
from collections.abc import Iterator
from typing import Any

from google.protobuf.json_format import ParseDict

from referee.errors import BadInput
from referee.locales.wording import Saying, say
from referee.v1.log_pb2 import Receipt

_UNNAMED = Saying("The receipts file")


def read_receipts(text: str, source: str | Saying = _UNNAMED) -> list[Receipt]:
    """Takes receipts, or what `act --json` printed, or lists of either, one after another."""
    receipts = []
    decoder, position, text = json.JSONDecoder(), 0, text.rstrip()
    while position < len(text):
        while text[position].isspace():
            position += 1
        start = position
        try:
            value, position = decoder.raw_decode(text, start)
            receipts += [ParseDict(found, Receipt(), ignore_unknown_fields=True) for found in _within(value)]
        except Exception:  # Besides ParseError, protobuf lets OverflowError and SystemError through.
            line = text.count("\n", 0, start) + 1
            raise BadInput(
                say(
                    "{source}: line {line} is not a receipt, nor what `act --json` prints.",
                    source=source,
                    line=line,
                )
            ) from None
    if not receipts:
        raise BadInput(say("{source}: it holds no receipt.", source=source))
    return receipts


def _within(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "signature" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _within(part)
