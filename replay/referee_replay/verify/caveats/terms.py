"""What follows from the terms that a match was played on: its signing, shuffle, options and versions."""

from collections.abc import Iterator

from referee.games.game import AnyGame
from referee.games.seats import SEATS
from referee.locales.wording import Saying, say, translated
from referee.match import versions
from referee.match.history import History
from referee.match.versions import Versions
from referee.text.prose import joined, paragraph
from referee.v1.log_pb2 import Record
from referee.v1.match_pb2 import View
from referee_replay.verify.caveats.caveat import Note, player

UNSIGNED = Saying(
    "whoever had a player's token could act in their name and see their sealed choices, "
    "and the operator can have any token without leaving a record."
)


def notes(history: History) -> Iterator[Note]:
    state = history.latest
    if state.signing is None and state.last_action_seq:
        yield Note("unsigned_actions", say("No move is signed: {risk}", risk=UNSIGNED))
    yield from _of_shuffle(history)
    if flags := View.FromString(state.heading.letterhead).flags:
        text = say("It was no fair match: it was played with {flags}.", flags=joined(flags))
        yield Note("unfair_options", text, author=say("the organiser"))
    if older := older_versions(state.game, Versions.of(state.setup)):
        yield older_rules(older)
    if state.result is None:
        text = say("The match was not over when this file was made, or its end has been left out.")
        yield Note("unfinished", text)


def older_versions(game: AnyGame, under: Versions) -> list[str]:
    pairs = [
        (say("the rules of {title}", title=translated(game.title)), under.game, game.rules_version),
        (say("the referee's own rules"), under.referee, versions.LATEST),
    ]
    return [
        say("version {then} of {whose} (now {now})", then=then, whose=whose, now=now)
        for whose, then, now in pairs
        if then < now
    ]


def older_rules(older: list[str], more: str = "") -> Note:
    return Note(
        "older_rules",
        paragraph(say("It is judged as it was played, under {rules}.", rules=say("; ").join(older)), more),
    )


def _of_shuffle(history: History) -> Iterator[Note]:
    state = history.latest
    game, given = state.game, _words_given(history)
    if not game.has_chance or game.takes_words(state.play):
        return
    if not given:
        text = say(
            "The shuffle could have been steered: it comes from the referee's seed alone, which the "
            "operator could choose."
        )
        yield Note("shuffle_not_committed", text)
    elif not all(record.command.salt for record in given):
        text = say(
            "The shuffle could have been steered: the operator knew the seed, and could read one "
            "player's words before the other's."
        )
        yield Note("shuffle_not_committed", text)
    elif len(given) > len(SEATS):
        text = say(
            "The shuffle could have been steered: a ruling had it made again, after words for it had "
            "been opened."
        )
        yield Note("shuffle_not_committed", text)
    else:
        for command, seq in ((record.command, record.link.seq) for record in given):
            if not game.words_in(getattr(command.action, game.field)):
                who = player(state.setup.names, command.seat)
                text = say(
                    "{who} added no words to the shuffle, so the operator and the opponent could steer it.",
                    who=who,
                )
                yield Note("shuffle_not_committed", text, seq)


def _words_given(history: History) -> list[Record]:
    """Every answer to the shuffle's question, even one that was taken back."""
    game = history.latest.game
    return [
        record
        for before, record in zip(history.states, history.records[1:], strict=False)
        if record.command.action.HasField(game.field) and game.takes_words(before.play)  # type: ignore[arg-type]
    ]
