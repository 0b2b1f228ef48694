"""A message's sentence fields: each `X` that has an `X_code` beside it, at any depth."""

from collections.abc import Iterator
from typing import Any, TypeVar

from google.protobuf.message import Message

from referee.locales import catalogue
from referee.locales.wording import worded
from referee.v1.term_pb2 import Term

M = TypeVar("M", bound=Message)

_CODE = "_code"


def fill(message: M, keep_codes: bool = True) -> M:
    """Words each code, in place."""
    for holder, _, name, code in _coded(message, message):
        if isinstance(code, Term):
            # A client keeps the server's words for a game that only the server has.
            if not getattr(holder, name) or catalogue.english(code.code):
                setattr(holder, name, worded(code))
        else:
            getattr(holder, name)[:] = map(worded, code)
        if not keep_codes:
            holder.ClearField(name + _CODE)
    return message


def filled(message: M) -> M:
    """A copy to show."""
    shown = type(message)()
    shown.CopyFrom(message)
    return fill(shown)


def empty(message: Message) -> None:
    """Leaves only the codes, in place."""
    for holder, _, name, _ in _coded(message, message):
        holder.ClearField(name)


def take_codes(old: Message, coded: Message) -> None:
    """Where one message has a code, its twin from a log of version 1 gets it in place of its sentence."""
    for _, holder, name, code in _coded(coded, old):
        holder.ClearField(name)
        getattr(holder, name + _CODE).MergeFrom(code)


def _coded(message: Message, twin: Message) -> Iterator[tuple[Any, Any, str, Any]]:
    """Each part that has a code, the same part of the twin, the sentence's name, and the code."""
    for field, value in message.ListFields():
        kind = field.message_type
        if kind is Term.DESCRIPTOR:
            if field.name.endswith(_CODE):
                yield message, twin, field.name.removesuffix(_CODE), value
        elif kind is None:
            continue
        elif not field.is_repeated:
            yield from _coded(value, getattr(twin, field.name))
        elif not kind.GetOptions().map_entry:
            for pair in zip(value, getattr(twin, field.name), strict=False):
                yield from _coded(*pair)
