"""A message's sentence fields: each `X` that has an `X_code` beside it, at any depth."""

from functools import cache
from typing import Any, TypeVar

from google.protobuf.message import Message

from referee.locales.wording import worded
from referee.v1.term_pb2 import Term

M = TypeVar("M", bound=Message)

_CODE = "_code"


def fill(message: M, keep_codes: bool = True) -> M:
    """Words each code, in place."""
    for holder, _, name, code in _coded(message, message):
        if isinstance(code, Term):
            setattr(holder, name, worded(code, otherwise=getattr(holder, name)))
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


def _coded(message: Message, twin: Message) -> list[tuple[Any, Any, str, Any]]:
    """Each part that has a code, the same part of the twin, the sentence's name, and the code."""
    found = []
    for field, value in message.ListFields():
        if not _leads_to_a_code(field):
            continue
        if field.name.endswith(_CODE):
            found.append((message, twin, field.name.removesuffix(_CODE), value))
        elif field.is_repeated:
            for pair in zip(value, getattr(twin, field.name), strict=False):
                found += _coded(*pair)
        elif twin.HasField(field.name):  # Writing to a part that it lacks would erase the one that it has.
            found += _coded(value, getattr(twin, field.name))
    return found


@cache
def _leads_to_a_code(field: Any) -> bool:
    if field.message_type is Term.DESCRIPTOR:
        return bool(field.name.endswith(_CODE))
    return field.message_type is not None and any(map(_leads_to_a_code, field.message_type.fields))
