"""The hash by which a retried request is known, the same under any protobuf runtime.

Runtimes agree on a message's bytes except for the order of a map's entries, so that is set here.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache
from hashlib import sha256
from typing import Any

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from referee.games.packing import packer

HASH_BYTES = 32
# Releases up to 1.4 hashed in their runtime's order: the first under upb, which is the usual one, and the
# second under pure Python. They differ only if one key begins another.
_ORDERS: tuple[Callable[[str], bytes], ...] = (lambda key: key.encode() + b"\xff", str.encode)


def fingerprint(request: Message) -> bytes:
    """Without its signature, which a retry may make anew.

    If an earlier release may have stored another hash of it, that one follows: see `hashes_in`.
    """
    if "signature" in request.DESCRIPTOR.fields_by_name:
        request = deepcopy(request)
        request.ClearField("signature")
    orders = _ORDERS if _holds_a_map(request) else _ORDERS[:1]
    forms = dict.fromkeys(b"".join(_parts(request, order)) for order in orders)
    return b"".join(sha256(request.DESCRIPTOR.name.encode() + form).digest() for form in forms)


def hashes_in(found: bytes) -> list[bytes]:
    """Of a fingerprint. The first is the one to store."""
    return [found[at : at + HASH_BYTES] for at in range(0, len(found), HASH_BYTES)]


def _parts(message: Message, order: Callable[[str], bytes]) -> Iterator[bytes]:
    """Its fields by number, and then those that this release doesn't know."""
    if not _holds_a_map(message):
        yield message.SerializeToString()
        return
    holder: Any = type(message)
    unknown = deepcopy(message)
    for field, value in message.ListFields():
        unknown.ClearField(field.name)
        if field.message_type and field.message_type.GetOptions().map_entry:
            for key in sorted(value, key=order):
                yield holder(**{field.name: {key: value[key]}}).SerializeToString()
        elif field.message_type:
            for one in value if field.is_repeated else [value]:
                yield packer(holder, field.name)(b"".join(_parts(one, order)))
        else:
            yield holder(**{field.name: value}).SerializeToString()
    yield unknown.SerializeToString()


def _holds_a_map(message: Message) -> bool:
    return _may_hold_a_map(message.DESCRIPTOR) and any(
        field.is_repeated or _holds_a_map(value)
        for field, value in message.ListFields()
        if field.message_type and _may_hold_a_map(field.message_type)
    )


@cache
def _may_hold_a_map(kind: Descriptor) -> bool:
    within = [kind]
    for one in within:
        within += {field.message_type for field in one.fields if field.message_type} - set(within)
    return any(one.GetOptions().map_entry for one in within)
