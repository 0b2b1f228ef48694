"""Effects as trees: in record 1, in English, and under each version of the rules."""

import re
from hashlib import sha256
from random import Random

import pytest

from referee.errors import BadInput
from referee.games.precious_memories import pinning
from referee.games.precious_memories.cards import card as cards
from referee.games.precious_memories.cards import sets
from referee.games.precious_memories.cards.readings import data, readings
from referee.games.precious_memories.cards.sets import built_in, read_set
from referee.games.precious_memories.effects import logged, parser
from referee.games.precious_memories.effects.abilities import Abilities
from referee.games.precious_memories.japanese.reading import read
from referee.games.precious_memories.japanese.wording import japanese
from referee.games.precious_memories.versions import LATEST
from referee.games.seats import JUDGE, A
from referee.match import views
from referee.match.decide import begin
from referee.match.setups import check_setup
from referee.match.versions import Versions
from referee.v1.log_pb2 import Record, RefusalRecord
from referee_replay.transcripts.checking import check_transcript
from referee_replay.transcripts.writing import write_transcript
from referee_replay.verify.match import verify_match
from tests.referee.games.precious_memories.scenes import HEADER
from tests.referee.games.precious_memories.test_effects import invented_cards, row
from tests.referee.games.precious_memories.test_own_cards import DECK, FILLERS
from tests.support.matches import LocalMatch, match_request

PLAYABLE = [card for card in built_in().values() if card.unsupported is None]
OLD = Versions(1, 1)


def match_with(effect, under=None):
    """Seat a has played an event with this effect, and the turn is ending."""
    own = HEADER + FILLERS + row(effect, "event", "100", "My Set")
    decks = ("1 100\n" + DECK.replace("4", "3", 1), DECK)
    request = match_request(
        "precious-memories", decks=decks, cards=own, options={"shuffle": "false", "first": "a"}
    )
    match = LocalMatch(request, under=under).play("a: keep", "b: keep", "a: play 100")
    while match.state.play.turn == 1 and "pass" in match.legal(match.state.deciding[0]):
        match.act(match.state.deciding[0], "pass")
    return match


def drawn_by_effect(match):
    return 60 - 8 - len(match.state.play.side(A).deck)


def test_each_shipped_effect_is_rendered_as_it_is_written():
    assert [str(card.pinned({}).abilities) for card in PLAYABLE] == [
        card.definition.effect for card in PLAYABLE
    ]


@pytest.mark.parametrize("seed", range(4))
def test_any_tree_reads_back_from_its_english_its_term_and_its_japanese(seed):
    for at, card in enumerate(read_set(HEADER + "".join(invented_cards(Random(seed), 100))).values()):
        tree = card.abilities
        assert parser.read(str(tree), "card", readings(), LATEST) == tree, card.definition.effect
        assert Abilities.read(tree.term) == tree
        assert card.pinned({}).faults == []
        # Japanese is much slower to read.
        if at < 45:
            assert read(japanese(tree, card.kind), card.kind) == tree, card.definition.effect


@pytest.mark.parametrize(
    ("condition", "version"),
    [
        ("this is red", 2),
        ("this is red", LATEST),
        ("this turn has seen 2 or more events be played", LATEST),
        ("this is red", 1),
    ],
)
def test_a_longer_phrase_that_cant_follow_here_hides_no_shorter_one(condition, version):
    text = f"When this enters while {condition}, then draw 1 card."
    [trigger] = parser.abilities(text, {}, version).triggered
    assert str(trigger.program).lower().endswith("draw 1 card.")


def test_players_are_shown_the_english_of_the_tree():
    match = match_with("［ｍａｉｎ／ｏｗｎ］： draws ２ card, then all 「平沢唯」 gets ±0/10")
    shown = {card.id: card for card in views.view(match.state, JUDGE).precious_memories.cards}["My-Set/100"]
    assert shown.effect == '[Main/own]: Draw 2 cards. Then all "平沢唯" get +0/+10.'
    assert not shown.HasField("tree")


def test_the_deepest_effect_that_can_be_written_is_within_what_protobuf_reads():
    with pytest.raises(BadInput):
        match_with(f"[Main/own]: {'If you did, ' * 18}draw 1 card.")
    match = match_with(f"[Main/own]: {'If you did, ' * 17}draw 1 card.")
    assert verify_match(match.evidence()).fault is None


def test_a_sets_cards_are_listed_as_understood_and_say_who_acts():
    [card] = read_set(
        HEADER + row("[main/own]: the opponent draw 1 cards, then takes 1 point", "event")
    ).values()
    assert card.shown().effect == "[Main/own]: The opponent draws 1 card. Then you take 1 point."


@pytest.mark.parametrize("comma", [",", "，", "﹐"])
@pytest.mark.parametrize("first", [",", "，"])
def test_a_delayed_condition_holds_whatever_its_commas(first, comma):
    effect = f'[Main/own]: At the end of this turn{first} if you have a "Mio Akiyama"{comma} draw 3 cards.'
    assert drawn_by_effect(match_with(effect)) == 0
    assert drawn_by_effect(match_with(effect.replace("have a", "have no"))) == 3


@pytest.mark.parametrize(("under", "drawn"), [(OLD, 3), (None, 0)])
def test_a_match_and_its_transcript_keep_the_rules_that_it_began_with(under, drawn):
    match = match_with(
        '[Main/own]: At the end of this turn, if you have a "Mio Akiyama"， draw 3 cards.', under
    )
    assert drawn_by_effect(match) == drawn
    assert verify_match(match.evidence()).fault is None
    printed = write_transcript(match.history, match.state.seq)
    as_by_1_0 = "".join(line for line in printed.splitlines(keepends=True) if not line.startswith("rules:"))
    for text, expected in ((printed, drawn), (as_by_1_0, drawn), (as_by_1_0.partition("\n")[2], 0)):
        side = check_transcript(text).history.latest.play.side(A)
        assert 60 - 8 - len(side.deck) == expected


@pytest.mark.parametrize(("rules", "cited"), [("1.1", ""), ("2.2", "REF-9")])
def test_a_game_loss_cites_its_rule_since_version_2(rules, cited):
    printed = write_transcript(match_with("").history, 3)
    printed = re.sub(r"rules: \S+", f"rules: {rules}", printed)
    assert check_transcript(f"{printed}judge: round-loss a\n").history.latest.result.rule == cited


def test_a_long_list_of_banned_numbers_verifies_with_its_full_ids():
    series = "A-Long-Name-For-A-Series"
    rows = "".join(row("", number=f"77-{number:03}", series=series) for number in range(400))
    banned = ",".join(f"77-{number:03}" for number in range(400))
    request = match_request(
        "precious-memories", decks=(DECK, DECK), cards=HEADER + FILLERS + rows, options={"banned": banned}
    )
    match = LocalMatch(request)
    assert match.state.setup.options["banned"].count(series) == 400
    assert verify_match(match.evidence()).fault is None


@pytest.mark.parametrize(("value", "cause"), [("2", "such as 2.2"), ("99.2", "later"), ("2.99", "later")])
def test_a_transcripts_unknown_rules_are_named(value, cause):
    with pytest.raises(BadInput, match=cause):
        check_transcript(f"game: bash-and-smash\nrules: {value}\n")


def played_with_refusals(under):
    rng = Random(1)
    deck = "".join(f"1 {card.id}\n" for card in rng.sample(PLAYABLE, 60))
    match = LocalMatch(match_request("precious-memories", decks=(deck, deck)), under=under)
    while match.state.result is None:
        match.play_randomly(rng, moves=9)
        match.log_refusal(A, "option 99")
    return match


def sentences_in(message):
    for field, value in message.ListFields():
        for one in value if field.is_repeated else [value]:
            if field.message_type and field.name not in ("begin", "action"):
                yield from sentences_in(one)
            elif field.name in ("reason", "message", "options", "host_name", "keywords") or (
                field.name == "text" and field.containing_type.name != "Argument"
            ):
                yield one


@pytest.mark.parametrize(("under", "has_sentences"), [(OLD, True), (None, False)])
def test_a_log_holds_sentences_only_under_version_1(under, has_sentences):
    match = played_with_refusals(under)
    stored = [Record.FromString(data) for _, data in match.stored]
    stored += [RefusalRecord.FromString(data) for _, data in match.stored_refusals]
    assert any(any(sentences_in(record)) for record in stored) == has_sentences
    assert any(b"pm.main_phase" in data for _, data in match.stored) != has_sentences
    assert verify_match(match.evidence()).fault is None


def test_a_pinned_match_verifies_and_is_shown_with_no_grammar_cards_or_readings(monkeypatch):
    match = played_with_refusals(None)
    shown = list(match.history.review(JUDGE))

    def is_gone(*_, **__):
        raise AssertionError("looked up")

    for cached in (cards.stored_card, pinning._unpack, logged._read):
        cached.cache_clear()
    for module, name in ((parser, "read"), (sets, "catalogue"), (sets, "built_in"), (cards, "readings")):
        monkeypatch.setattr(module, name, is_gone)
    found = verify_match(match.evidence())
    assert found.fault is None
    assert [step.update for step in found.history.review(JUDGE)] == [step.update for step in shown]


def set_written(card):
    card.tree.arguments.add(name="written", text="Do nothing.")


@pytest.mark.parametrize(
    "forge",
    [
        lambda card: card.ClearField("tree"),
        lambda card: setattr(card.tree, "code", "juggle"),
        set_written,
        lambda card: card.tree.CopyFrom(parser.abilities("This gets +10/+0.", {}).term),
        lambda card: setattr(card, "colour", "mauve"),
        lambda card: setattr(card, "cost", 1000),
        lambda card: setattr(card, "name", "\x1b[2J"),
    ],
    ids=["no tree", "unknown", "own words", "misfit", "colour", "cost", "name"],
)
def test_a_definition_that_the_referee_would_never_pin_fails_at_record_1(forge):
    match = match_with("[Main/own]: Draw 1 card.")
    command = match.history.records[0].command
    forge(command.begin.precious_memories.cards[-1])
    match.stored.clear()
    match._heads[0] = type(match._heads[0])()
    match.stored.append(match._link(0, Record(command=command, events=begin(command.begin))))
    fault = verify_match(match.evidence()).fault
    assert (fault.seq, "My-Set/100" in fault.message) == (1, True)


@pytest.mark.parametrize("under", [OLD, None])
def test_a_ban_cant_be_dodged_by_making_it_ambiguous(under):
    setup = match_with("", under).history.records[0].command.begin
    twin = setup.precious_memories.cards.add()
    twin.CopyFrom(setup.precious_memories.cards[0])
    twin.id = f"Twin/{twin.id.partition('/')[2]}"
    check_setup(setup)
    setup.options["banned"] = twin.id.partition("/")[2]
    with pytest.raises(BadInput, match="Option banned"):
        check_setup(setup)


def test_the_cards_of_version_1_are_those_of_release_1_0():
    digests = [
        sha256(data(name, 1).encode()).hexdigest()[:16]
        for name in ("k-on-1.csv", "readings.csv", "phrases.txt")
    ]
    assert digests == ["3cd57bd6b4f83873", "336c4334e0bb0788", "61101627135d481c"]
