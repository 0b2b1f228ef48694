"""Reads the receipts that players kept."""

import json
from collections.abc import Iterator
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError

from referee.errors import BadInput
from referee.v1.log_pb2 import Receipt


def read_receipts(text: str, source: str = "The receipts file") -> list[Receipt]:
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
        except (ValueError, ParseError, RecursionError):
            line = text.count("\n", 0, start) + 1
            raise BadInput(f"{source}: line {line} is not a receipt, nor what `act --json` prints.") from None
    if not receipts:
        raise BadInput(f"{source}: it holds no receipt.")
    return receipts


def _within(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict) and "signature" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _within(part)
