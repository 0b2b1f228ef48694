"""An update in plain words. It works from what its viewer was shown, so it can't tell more."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from referee.games import plain
from referee.games.by_hand import by_hand_of
from referee.games.game import AnyGame, Sentence
from referee.games.registry import GAMES
from referee.locales.sentences import filled
from referee.locales.wording import listed, say, translated
from referee.match import officials
from referee.terms import UnreadableTerm
from referee.v1 import dispute_pb2 as kinds
from referee.v1.dispute_pb2 import Call, Ruling
from referee.v1.match_pb2 import Event, View
from referee.v1.match_service_pb2 import WatchResponse
from referee.v1.result_pb2 import Result


def narrate(update: WatchResponse) -> Iterator[Sentence]:
    view = update.view
    game = GAMES.get(view.game)
    for event in update.events:
        if event.WhichOneof("kind") != (game.field if game else "term"):
            yield _match_event(event, game, view)
        elif sentence := _game_event(game, event, view):
            yield sentence


def _game_event(game: AnyGame | None, event: Event, view: View) -> Sentence | None:
    # A client may lack the server's game, or have an older release of it.
    with suppress(UnreadableTerm):
        if game:
            return game.narrate(
                getattr(event, game.field), getattr(view, game.field), view.viewer, view.names
            )
    return Sentence(plain.told(event.term, view.names))


def narrate_result(result: Result, names: Sequence[str]) -> Sentence:
    why = filled(result).reason
    if result.winner:
        return Sentence(say("{who} wins: {why}.", who=names[result.winner - 1], why=why), result.rule)
    if result.void:
        return Sentence(say("No result: {why}.", why=why), result.rule)
    text = say("Both lose: {why}.", why=why) if result.double_loss else say("A draw: {why}.", why=why)
    return Sentence(text, result.rule)


def _match_event(event: Event, game: AnyGame | None, view: View) -> Sentence:
    names = view.names
    match event.WhichOneof("kind"):
        case "began":
            (a, b), title = names, translated(game.title) if game else view.game
            return Sentence(say("A match of {game} begins: {a} (a) against {b} (b).", game=title, a=a, b=b))
        case "ended":
            return narrate_result(event.ended, names)
        case "conceded":
            return Sentence(say("{who} concedes.", who=names[event.conceded.seat - 1]), "REF-1")
        case "timed_out":
            who = listed([names[seat - 1] for seat in event.timed_out.seats])
            return Sentence(say("Time runs out for {who}.", who=who), "REF-5")
        case "match_time_up":
            return Sentence(say("Match time is up."))
        case "outage":
            seconds = f"{(event.outage.to_ms - event.outage.from_ms) / 1000:.1f}"
            text = say("The referee was out of service for {seconds} s, charged to nobody.", seconds=seconds)
            return Sentence(text, "REF-6")
        case "called" if event.called.HasField("declaration"):
            card = event.called.declaration.card_name
            if game and (by_hand := by_hand_of(game)):
                card = by_hand.shown_name(card)
            return Sentence(
                say("A judge is called to rule on the declaration for {card}.", card=card), "REF-4"
            )
        case "called" if event.called.over_budget:
            return Sentence(told_over_budget(event.called, names), "REF-16")
        case "called":
            return Sentence(_call(event.called, names), "REF-8" if event.called.appeal else "REF-7")
        case "ruled":
            return Sentence(_ruling(event.ruled, names), "REF-10" if event.ruled.ruling.to_seq else "REF-9")
        case "claimed":
            who, key = names[event.claimed.seat - 1], event.claimed.fingerprint
            return Sentence(say("The key {key} claims the seat of {who}.", key=key, who=who), "REF-13")
        case "committed":
            return Sentence(say("{who} commits to a choice.", who=names[event.committed.seat - 1]), "REF-14")
        case "forfeited":
            who, choice = names[event.forfeited.seat - 1], event.forfeited.notation
            return Sentence(
                say("{who} opens “{choice}”, which is illegal.", who=who, choice=choice), "REF-14"
            )
        case "came" if event.came.starts:
            return Sentence(
                say("{who} is here too, so play starts.", who=names[event.came.seat - 1]), "REF-15"
            )
        case "came":
            return Sentence(say("{who} is here.", who=names[event.came.seat - 1]), "REF-15")
        case "left":
            who = listed([names[seat - 1] for seat in event.left.seats])
            return Sentence(
                say("{who} has waited for the show-up time, and no longer counts as here.", who=who), "REF-15"
            )
        case "looked":
            who, what = officials.title(event.looked), filled(event.looked).what
            return Sentence(say("{who} looks at {what}.", who=who, what=what), "REF-11")
    return Sentence(say("Something happens that this version of referee doesn't know."))


def told_over_budget(call: Call, names: Sequence[str]) -> str:
    who = names[call.seat - 1]
    if call.message:
        return say(
            "What follows from “{action}” by {who} is too much for the referee to work out, "
            "so it is not carried out, and a judge is called.",
            action=call.message,
            who=who,
        )
    return say(
        "What follows from an action by {who} is too much for the referee to work out, "
        "so it is not carried out, and a judge is called.",
        who=who,
    )


def _call(call: Call, names: Sequence[str]) -> str:
    who = names[call.seat - 1]
    if call.without_key:
        who = say("Someone with the token of {who}, but without the seat's key,", who=who)
    about = [say("record {seq}", seq=call.about_seq)] * bool(call.about_seq)
    about += [say("their refusal {number}", number=call.about_refusal)] * bool(call.about_refusal)
    if not about:
        text = (
            say("{who} appeals to the organiser", who=who)
            if call.appeal
            else say("{who} calls a judge", who=who)
        )
    elif call.appeal:
        text = say("{who} appeals to the organiser about {what}", who=who, what=listed(about))
    else:
        text = say("{who} calls a judge about {what}", who=who, what=listed(about))
    return (
        say("{clause}: “{words}”", clause=text, words=call.message)
        if call.message
        else say("{clause}.", clause=text)
    )


def _ruling(ruled: Event.Ruled, names: Sequence[str]) -> str:
    who, rules, seq = officials.title(ruled), deed_of(ruled.ruling, names), ruled.answered_seq
    why = filled(ruled.ruling).reason
    if seq:
        return say(
            "{who} answers the call of record {seq} and {rules}: “{why}”",
            who=who,
            seq=seq,
            rules=rules,
            why=why,
        )
    return say("{who} {rules}: “{why}”", who=who, rules=rules, why=why)


def deed_of(ruling: Ruling, names: Sequence[str]) -> str:
    name = names[ruling.seat - 1] if ruling.seat else say("the match")
    if ruling.order and ruling.kind == kinds.RULING_KIND_CORRECT_RESULT:
        return say("sets the match aside") if ruling.result.void else say("sets the result")
    if ruling.kind == kinds.RULING_KIND_FREE_SEAT:
        key = say("the key {key}", key=ruling.fingerprint) if ruling.fingerprint else say("a new key")
        deed = say("frees the seat of {name} for {key}", name=name, key=key)
        if ruling.to_seq:
            return say("{deed}, going back to record {seq}", deed=deed, seq=ruling.to_seq)
        return deed
    return {
        kinds.RULING_KIND_NO_ACTION: say("takes no action"),
        kinds.RULING_KIND_NOTE: say("makes a note"),
        kinds.RULING_KIND_WARNING: say("warns {name}", name=name),
        kinds.RULING_KIND_EXTRA_TIME: say("gives {name} {seconds} s more", name=name, seconds=ruling.seconds),
        kinds.RULING_KIND_PAUSE: say("pauses the match"),
        kinds.RULING_KIND_RESUME: say("resumes the match"),
        kinds.RULING_KIND_ROUND_LOSS: say("gives {name} a round loss", name=name),
        kinds.RULING_KIND_MATCH_LOSS: say("gives {name} a match loss", name=name),
        kinds.RULING_KIND_DOUBLE_LOSS: say("gives both players a loss"),
        kinds.RULING_KIND_DISQUALIFICATION: say("disqualifies {name}", name=name),
        kinds.RULING_KIND_AGREED_DRAW: say("records an agreed draw"),
        kinds.RULING_KIND_CORRECT_RESULT: say("corrects the result"),
        kinds.RULING_KIND_REWIND: say("takes the match back to record {seq}", seq=ruling.to_seq),
        kinds.RULING_KIND_UPHOLD: say("upholds the declaration"),
        kinds.RULING_KIND_REJECT: say("rejects the declaration"),
        kinds.RULING_KIND_REPLACE: say("puts other sentences in the declaration's place"),
        kinds.RULING_KIND_REPAIR: say("repairs the position"),
    }.get(ruling.kind) or say("rules")
