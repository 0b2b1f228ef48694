"""What happens in a file, read from its records and not from what was meant to happen."""

from collections.abc import Iterator

from corpus.envelopes import Envelope
from corpus.making.decks import Format
from referee.v1.dispute_pb2 import RulingKind
from referee.v1.log_pb2 import Record, Role
from referee.v1.match_pb2 import Event, Setup
from referee.v1.precious_memories_pb2 import PreciousMemoriesArea as Area
from referee.v1.precious_memories_pb2 import PreciousMemoriesEffect as Effect
from referee.v1.precious_memories_pb2 import PreciousMemoriesEvent
from referee.v1.precious_memories_pb2 import PreciousMemoriesQuestion as Question
from referee.v1.tournament_pb2 import PlayerStatus, TournamentRecord

_ANNOUNCED = {
    Effect.KIND_PLAY: "played",
    Effect.KIND_USE: "used",
    Effect.KIND_TRIGGER: "triggered",
    Effect.KIND_BREAK: "broke",
    Effect.KIND_DECLARED: "declared",
}


def of_match(match: Envelope[Record], agreed: Format) -> Iterator[str]:
    setup = match.records[0].command.begin
    yield from _of_setup(setup)
    events = [event for record in match.records for event in record.events]
    for event in events:
        if event.HasField("precious_memories"):
            yield from _of_move(event.precious_memories, agreed)
        else:
            yield f"{setup.game} {_name(event)}"
    if not any(event.HasField("ended") for event in events):
        yield f"{setup.game} unfinished"
    yield from (f"refused {refusal.refused.rule}" for refusal in match.refusals)


def of_tournament(log: Envelope[TournamentRecord]) -> Iterator[str]:
    for record in log.records:
        command = record.command
        yield f"tournament {command.WhichOneof('kind')} by {Role.Name(command.role)}"
        for event in record.events:
            yield f"tournament {event.WhichOneof('kind')}"
            if event.HasField("status_changed"):
                status = PlayerStatus.Name(event.status_changed.status)
                yield f"tournament {status} by {Role.Name(command.role)}"
            yield from ["tournament cut"] * bool(event.round_started.seeds)
            yield from ["tournament correction"] * event.reported.corrected
    settings = log.records[0].command.begin.settings
    yield f"tournament of {settings.game or 'no game'}{' on paper' * settings.paper}"
    yield from (f"tournament option {name}" for name in settings.options)
    yield from ["tournament own cards"] * bool(settings.cards)
    if not any(event.HasField("finished") for record in log.records for event in record.events):
        yield "tournament unfinished"


def _of_setup(setup: Setup) -> Iterator[str]:
    yield setup.game
    for name, value in setup.options.items():
        yield f"option {name}" if name in ("banned", "max_rounds") else f"option {name}={value.lower()}"
    yield from (f"clock {field.name}" for field, _ in setup.time_control.ListFields())


def _name(event: Event) -> str:
    match event.WhichOneof("kind"):
        case "ruled":
            return RulingKind.Name(event.ruled.ruling.kind)
        case "ended":
            return f"ended by {event.ended.rule}{'' if event.ended.winner else ', with no winner'}"
        case "called" if event.called.over_budget:
            return "over budget"
        case "called" if event.called.appeal:
            return "appealed"
        case "bash_and_smash":
            return str(event.bash_and_smash.WhichOneof("kind"))
        case kind:
            return str(kind)


def _of_move(event: PreciousMemoriesEvent, agreed: Format) -> Iterator[str]:
    yield f"event {event.WhichOneof('kind')}"
    if event.HasField("flow"):
        yield f"asked {Question.Kind.Name(event.flow.question.kind)}"
    if (verb := _ANNOUNCED.get(event.announced.kind)) and (card := agreed.cards.get(event.cards[0])):
        yield f"{verb} {card.label}"
    yield from _of_wider_mechanics(event)


def _of_wider_mechanics(event: PreciousMemoriesEvent) -> Iterator[str]:
    if event.HasField("settled"):
        yield f"declaration {event.Settled.Outcome.Name(event.settled.outcome)}"
    if event.changed.lasting:
        yield f"lasting {event.Changed.Lasting.Name(event.changed.lasting)}"
    for way, area in (("from", event.moved.origin), ("to", event.moved.to)):
        if area >= Area.PRECIOUS_MEMORIES_AREA_EX_DECK:
            yield f"moved {way} {Area.Name(area)}"
    flow = event.flow
    yield from ["picked at random"] * bool(flow.lots)
    yield from ["triggers of both seats"] * (len({trigger.seat for trigger in flow.triggers}) == 2)
    yield from (
        f"pending {name}" for name in ("watching", "extra_phases", "next_turn") if getattr(flow, name)
    )
