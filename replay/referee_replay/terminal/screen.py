"""What every game's screen has: the table, the clocks, the calls and the result."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from referee.games.game import Sentence
from referee.locales.wording import say
from referee.match.narration import narrate, narrate_result, told_over_budget
from referee.text.prose import joined
from referee.text.typed import printable
from referee.v1.judge_service_pb2 import ShownRefusal
from referee.v1.match_pb2 import STATUS_PAUSED, Clocks, Refused, View
from referee.v1.match_service_pb2 import WatchResponse
from referee_replay.terminal.drawings import drawing_of


def screen(view: View) -> RenderableType:
    return Group(drawing_of(view.game).draw(view), *_notices(view))


def told(update: WatchResponse) -> Iterator[Text]:
    """A record's lines in a timeline."""
    for index, sentence in enumerate(narrate(update)):
        yield Text.assemble((f"{'' if index else update.seq:>4}  ", "dim"), _sentence(sentence))


def told_refusal(refusal: ShownRefusal, view: View) -> Text:
    name = printable(view.names[refusal.seat - 1])
    tried = say("{name} tries '{action}'.", name=name, action=printable(refusal.notation))
    return Text.assemble(f"      {tried} ", refusal_line(refusal.refused))


def refusal_line(refused: Refused) -> Text:
    return Text.assemble(
        (say("Refused, {rule}: ", rule=printable(refused.rule)), "bold red"), printable(refused.message)
    )


def _sentence(sentence: Sentence) -> Text:
    return Text.assemble(
        printable(sentence.text), (f"  {printable(sentence.rule)}" if sentence.rule else "", "dim")
    )


def _notices(view: View) -> Iterator[Text]:
    names = [printable(name) for name in view.names]
    if view.flags:
        yield Text(say("Not a fair match: {flags}", flags=printable(joined(view.flags))), "yellow")
    is_timed = view.HasField("clocks") and not view.HasField("result")
    if is_timed and (clocks := " · ".join(clock_words(view.clocks, names))):
        yield Text(say("Clocks: {clocks}", clocks=clocks), "dim")
    if view.warnings:
        yield Text(
            say("Warnings: {names}", names=joined(names[seat - 1] for seat in view.warnings)), "yellow"
        )
    for call in view.open_calls:
        name = names[call.seat - 1]
        if call.over_budget:
            yield Text(printable(told_over_budget(call, view.names)), "yellow")
        elif call.appeal:
            yield Text(say("{name} is waiting for the organiser.", name=name), "yellow")
        else:
            yield Text(say("{name} is waiting for a judge.", name=name), "yellow")
    if view.status == STATUS_PAUSED:
        yield Text(say("The match is paused, and its clocks are stopped."), "yellow")
    if view.HasField("result"):
        yield Text.assemble(_sentence(narrate_result(view.result, view.names)), style="bold")


def clock_words(clocks: Clocks, names: list[str]) -> Iterator[str]:
    for name, clock in zip(names, clocks.players, strict=True):
        parts = [_minutes(clock.move_left_ms)] if clock.HasField("move_left_ms") else []
        parts += (
            [say("bank {time}", time=_minutes(clock.bank_left_ms))] if clock.HasField("bank_left_ms") else []
        )
        if parts:
            yield f"{name} {' + '.join(parts)}"
    if clocks.HasField("match_left_ms"):
        yield say("match {time}", time=_minutes(clocks.match_left_ms))


def _minutes(milliseconds: int) -> str:
    minutes, seconds = divmod(-(-milliseconds // 1000), 60)
    return f"{minutes}:{seconds:02}"
