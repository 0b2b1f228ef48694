"""Help and usage errors in the reader's language. Typer writes both, and has no way to translate them."""

import re
from collections.abc import Iterator
from typing import Any

from referee.locales import catalogue
from referee.locales.wording import Saying, language, say, say_as

# Keeps these short texts apart from the same English elsewhere.
SENSE = "help"
# Typer's words and its validator's, as they are found and as they are said. Any others stay English.
_ERRORS = {
    r"Missing command\.": Saying("A command is missing."),
    r"Missing (?:argument|option) (?P<name>.*)\.": Saying("{name} is missing."),
    r"No such command (?P<name>.*)\. Did you mean (?P<others>.*)\?": Saying(
        "There is no command {name}. Did you mean {others}?"
    ),
    r"No such command (?P<name>.*)\.": Saying("There is no command {name}."),
    r"No such option: (?P<name>.*) \(Possible options: (?P<others>.*)\)": Saying(
        "There is no option {name}. Did you mean {others}?"
    ),
    r"No such option: (?P<name>.*)": Saying("There is no option {name}."),
    r"Option (?P<name>.*) requires an argument\.": Saying("{name} needs a value."),
    r"Option (?P<name>.*) does not take a value\.": Saying("{name} takes no value."),
    r"Got unexpected extra argument\S* \((?P<words>.*)\)": Saying("There are too many arguments: {words}"),
    r"Invalid value: (?P<why>.*)": Saying("The arguments are wrong. {why}"),
    r"Invalid value for (?P<name>.*?): (?P<why>.*)": Saying("The value of {name} is wrong. {why}"),
    r"Input should be a valid integer.*": Saying("It takes a whole number."),
    r"Input should be a (?:valid|finite) number.*": Saying("It takes a number."),
    r"Input should be greater than or equal to (?P<least>.*)": Saying("It must be at least {least}."),
    r"Input should be less than or equal to (?P<most>.*)": Saying("It must be at most {most}."),
    r".* is not one of (?P<choices>.*)\.": Saying("It takes one of {choices}."),
}


def texts(command: Any) -> Iterator[tuple[Any, Any, str]]:
    """Wherever there is English in its help or its subcommands': the command, the holder, the attribute."""
    for holder in (command, *command.params):
        for name in ("help", "rich_help_panel", "show_default"):
            if isinstance(text := getattr(holder, name, None), str) and _is_prose(text):
                yield command, holder, name
    for each in getattr(command, "commands", {}).values():
        yield from texts(each)


def run(root: Any, arguments: list[str]) -> int:
    """Returns the exit status."""
    _translate_when_shown(root)
    try:
        return int(root.main(arguments, "referee", standalone_mode=False) or 0)
    except Exception as error:
        usage: Any = error
        if not hasattr(usage, "format_message"):
            raise
        message = _reworded(usage.format_message())
        usage.format_message = lambda: message
        _typers_printer().rich_format_error(usage)
        return int(usage.exit_code)


def _is_prose(text: str) -> bool:
    """A default such as 600 or MATCH.jsonl is not."""
    return bool(re.search(r"[a-z]{2}", text)) and not re.fullmatch(r"[A-Z]+\.[a-z]+", text)


def _translate_when_shown(command: Any) -> None:
    format_help, get_usage = command.format_help, command.get_usage

    def translated_help(*arguments: Any) -> None:
        _typers_printer()
        for _, holder, name in texts(command):
            setattr(holder, name, catalogue.translation(language()).pgettext(SENSE, getattr(holder, name)))
        option = command.get_help_option(arguments[0])
        option.help = say("Show this message and exit.")
        command.get_help_option = lambda _: option
        format_help(*arguments)

    command.format_help = translated_help
    command.get_usage = lambda context: say("Usage: {line}", line=get_usage(context).removeprefix("Usage: "))
    for each in getattr(command, "commands", {}).values():
        _translate_when_shown(each)


def _reworded(message: str) -> str:
    for pattern, sentence in _ERRORS.items():
        if found := re.fullmatch(pattern, message, re.DOTALL):
            parts = found.groupdict()
            return sentence.format(**parts | ({"why": _reworded(parts["why"])} if "why" in parts else {}))
    return message


def _typers_printer() -> Any:
    from rich.markdown import Markdown  # Slow to load.
    from typer import rich_utils

    class Folding(Markdown):
        """Rich would cut short a sentence without spaces, taking it for one long word."""

        def __rich_console__(self, console: Any, options: Any) -> Any:
            return super().__rich_console__(console, options.update(overflow="fold"))

    vars(rich_utils).update(
        Markdown=Folding,
        ARGUMENTS_PANEL_TITLE=say_as("help", "Arguments"),
        OPTIONS_PANEL_TITLE=say_as("help", "Options"),
        COMMANDS_PANEL_TITLE=say_as("help", "Commands"),
        ERRORS_PANEL_TITLE=say_as("help", "Error"),
        REQUIRED_LONG_STRING=say("[required]"),
        DEFAULT_STRING=say("[default: {value}]", value="{}"),
        ENVVAR_STRING=say("[env var: {name}]", name="{}"),
        RICH_HELP=say("Try {command} for help.", command="[blue]'{command_path} {help_option}'[/]"),
    )
    return rich_utils
