"""A first look at the arguments: which command they name, and the options that are every command's."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple

import typer
from typer.main import get_command, get_command_name

_LANG = "--lang"


class CommandLine(NamedTuple):
    # With only the command that is named, since building them all takes longer than most take to run.
    root: Any
    # Without --lang.
    arguments: list[str]
    language: str | None
    as_json: bool


def read(app: typer.Typer, given: Sequence[str]) -> CommandLine:
    names = [word for before, word in zip(["", *given], given, strict=False) if _LANG not in (before, word)]
    root = command = get_command(_only(app, [name for name in names if not name.startswith(f"{_LANG}=")]))
    arguments, language, as_json, words = [], None, False, iter(given)
    for word in words:
        name, equals, value = word.partition("=")
        if name == _LANG:
            language = value if equals else next(words, "")
            continue
        arguments.append(word)
        as_json |= word == "--json"
        if word == "--":
            arguments += words
        elif _takes_a_value(command, word) and (following := next(words, None)) is not None:
            arguments.append(following)
        command = getattr(command, "commands", {}).get(word, command)
    _hide_the_types_of_flags(command)
    return CommandLine(root, arguments, language, as_json)


def _hide_the_types_of_flags(command: Any) -> None:
    """Typer's "<bool>" reads as if a flag took a value."""
    get_params = command.get_params

    def params(context: Any) -> Any:
        found = get_params(context)
        for flag in (one for one in found if getattr(one, "is_flag", False)):
            flag.display_type_rich = lambda **_: None
        return found

    command.get_params = params


def _takes_a_value(command: Any, word: str) -> bool:
    return any(word in one.opts and not getattr(one, "is_flag", True) for one in command.params)


def _only(app: typer.Typer, names: Sequence[str]) -> typer.Typer:
    """All of it, if the names lead nowhere: its help and its suggestions need the rest."""
    if not names:
        return app
    pruned = copy(app)
    pruned.registered_commands = [
        one
        for one in app.registered_commands
        if one.callback and names[0] == (one.name or get_command_name(one.callback.__name__))
    ]
    pruned.registered_groups = [copy(one) for one in app.registered_groups if one.name == names[0]]
    for group in pruned.registered_groups:
        group.typer_instance = group.typer_instance and _only(group.typer_instance, names[1:])
    return pruned if pruned.registered_commands or pruned.registered_groups else app
