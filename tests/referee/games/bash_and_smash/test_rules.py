"""Each rule, as the dispute that it settles. `6v4` is a's Hit 6 against b's Hit 4; `P3` is a Parry."""

import pytest

from referee.errors import BadInput
from referee.games.seats import JUDGE, NOBODY, SPECTATOR, A, B, eyes_of
from referee.match import views
from referee_replay.transcripts.checking import check_transcript

A_WINS = "10v1 9v2 8v3 7v4 6v5 5v6 4v7 3v8 P2v10 1v9"
B_WINS = "1v10 2v9 3v8 4v7 5v6 6v5 7v4 8v3 10vP2 9v1"
TIE = " ".join(f"{card}v{card}" for card in (1, 2, 3, 4, 6, 7, 8, 9, 10, 5))


def check(*parts):
    lines = ["game: bash-and-smash"]
    for part in parts:
        if ":" in part:
            lines.append(part)
            continue
        for clash in part.split():
            for seat, card in zip("ab", clash.split("v"), strict=True):
                lines.append(f"{seat}: parry {card[1:]}" if card[0] == "P" else f"{seat}: hit {card}")
    return check_transcript("\n".join(lines))


def judge(*parts, viewer=JUDGE):
    checked = check(*parts)
    assert checked.refusal is None, checked.refusal
    return views.view(checked.history.latest, viewer)


def score(*parts):
    first = judge(*parts).bash_and_smash.rounds[0]
    return first.score_a, first.score_b


def refusal(*parts):
    """The rule that refuses the last line."""
    assert check(*parts[:-1]).refusal is None
    return check(*parts).refusal.rule


def legal(*parts):
    return [action.notation for action in judge(*parts, viewer=eyes_of(A)).prompt.legal]


@pytest.mark.parametrize(
    ("plays", "expected"),
    [
        ("3v5", (0, 5)),
        ("P1v4", (4, 0)),
        ("6v4 1v2", (4, 0)),
        ("6v2 9v3 P10v5 2v8 1v4 8vP1 7v7 3v6 4v9 5v10", (24, 33)),
        ("1v9 2v8 3v7 4v6 5v5 6v4 7v3 8v2 9v1 10v10", (0, 0)),
        ("1v9 2v8 3v7 4v6 5v5 6v4 7v3 8v2 9v10 10v1", (172, 0)),
        ("1v1 2v2 3v3 8v8 9v9 10v10 7v6 4v7 5v5 6v4", (7, 7)),
    ],
)
def test_the_worked_results(plays, expected):
    assert score(plays) == expected


def test_bs_1_each_round_starts_with_the_cards_one_to_ten():
    assert [list(player.unseen) for player in judge(A_WINS).bash_and_smash.players] == [[*range(1, 11)]] * 2
    assert refusal("a: hit 0") == refusal("a: hit 11") == refusal("b: parry 11") == "BS-1"


def test_bs_2_both_choose_from_hand_in_either_order():
    assert list(judge().waiting_for) == [A, B]
    assert score("b: hit 5", "a: hit 3") == (0, 5)
    assert refusal("3v5", "a: hit 3") == refusal("P3v5 1v1", "a: parry 3") == "BS-2"


def test_bs_3_two_parries_a_round():
    assert refusal("P1v1 2v2 P3v3 4v4", "a: parry 5") == "BS-3"


def test_bs_4_no_parry_on_two_turns_in_a_row():
    assert refusal("P1v1", "a: parry 2") == "BS-4"
    assert score("P1v4 5vP1") == (4, 5)


def test_bs_5_the_higher_hit_scores_its_number_and_equals_cancel():
    assert score("9v3") == (9, 0)
    assert score("7v7") == (0, 0)


def test_bs_6_a_parry_scores_the_hit_and_two_parries_cancel():
    assert score("10vP1") == (0, 10)
    assert score("P9vP2") == (0, 0)


@pytest.mark.parametrize("plays", ["6v4", "1v9", "5v5"])
def test_bs_7_two_hits_that_make_ten_start_a_rush(plays):
    assert judge(plays).bash_and_smash.rush_cards == 2
    assert score(plays) == (0, 0)


def test_bs_7_a_parry_never_starts_a_rush():
    assert judge("P6v4").bash_and_smash.rush_cards == judge("P6vP4").bash_and_smash.rush_cards == 0


def test_bs_8_nobody_parries_in_a_rush():
    assert refusal("6v4", "a: parry 1") == refusal("6v4", "b: parry 1") == "BS-8"


def test_bs_9_the_lower_card_wins_a_rush_ten_continues_it_and_a_tie_cancels_it():
    assert score("6v4 9v2") == (0, 8)
    assert judge("6v4 5v5").bash_and_smash.rush_cards == 4
    assert score("6v4 3v3 9v2") == (9, 0)


def test_bs_10_a_rush_scores_its_last_winner_times_all_its_cards():
    assert score("6v4 7v3 2v9") == (12, 0)


def test_bs_11_the_higher_total_wins_when_the_hands_are_empty():
    first, second = judge(B_WINS).bash_and_smash.rounds
    assert (first.over, first.winner, second.over) == (True, B, False)


def test_bs_12_two_rounds_win_the_match():
    assert not judge(A_WINS, B_WINS).HasField("result")
    result = judge(A_WINS, B_WINS, B_WINS).result
    assert (result.winner, result.rule, result.score.wins_a, result.score.wins_b) == (B, "BS-12", 1, 2)
    assert refusal(A_WINS, A_WINS, "a: hit 1") == "REF-3"


def test_bs_h1_a_rush_that_outlasts_the_hands_scores_nothing():
    last = judge("option: max_rounds=1", "1v1 2v2 3v3 8v8 9v9 10v10 7v6 4v7 5v5 6v4").bash_and_smash.clashes[
        -1
    ]
    assert (last.rule, last.points, last.rush) == ("BS-H1", 0, False)


def test_bs_h2_ties_count_for_nobody_and_five_rounds_are_the_most():
    assert not judge(*[TIE] * 4).HasField("result")
    drawn, won = judge(*[TIE] * 5).result, judge(*[TIE] * 4, A_WINS).result
    assert (drawn.winner, drawn.rule, drawn.score.draws) == (NOBODY, "BS-H2", 5)
    assert (won.winner, won.rule) == (A, "BS-H2")
    assert judge("option: max_rounds=1", B_WINS).result.winner == B


@pytest.mark.parametrize("value", ["0", "100", "five", "", "2.5", "-1"])
def test_bs_h2_max_rounds_is_a_sensible_number(value):
    with pytest.raises(BadInput, match="max_rounds is a whole number"):
        check(f"option: max_rounds={value}")


@pytest.mark.parametrize("viewer", [eyes_of(B), SPECTATOR])
def test_bs_h3_a_choice_is_sealed_and_final(viewer):
    assert refusal("a: hit 6", "a: hit 7") == "BS-H3"
    assert judge("a: hit 6", viewer=viewer) == judge("a: parry 2", viewer=viewer)
    assert judge("a: hit 6", viewer=viewer).bash_and_smash.players[0].has_chosen
    assert judge("a: hit 6", viewer=eyes_of(A)).bash_and_smash.players[0].choice.card == 6


@pytest.mark.parametrize("viewer", [eyes_of(B), SPECTATOR])
def test_bs_h4_a_parrys_card_is_hidden_until_the_round_ends(viewer):
    assert judge("P1v4 5v6", viewer=viewer) == judge("P9v4 5v6", viewer=viewer)
    assert judge("P9v4", viewer=eyes_of(A)).bash_and_smash.clashes[0].a.card == 9
    history = check(A_WINS).history
    ended = history.update_at(history.latest.seq, viewer).events[-2].bash_and_smash.round_ended
    assert list(ended.parries_a) == [2]


def test_bs_h5_a_cancelled_parry_still_counts():
    assert refusal("P1vP1", "a: parry 2") == "BS-4"
    assert refusal("P1vP1 2v2 P3vP3 4v4", "b: parry 6") == "BS-3"


def test_bs_h5_a_rush_turn_separates_two_parries():
    assert "parry 3" in legal("P1v1 6v4 2v3")


def test_bs_h5_the_last_card_may_be_a_parry_and_a_new_round_starts_afresh():
    ends_with_second_parry = "P1v1 2v2 3v3 4v4 6v6 7v7 8v8 9v9 10v10 P5v5"
    assert score(ends_with_second_parry) == (6, 0)
    assert "parry 1" in legal(ends_with_second_parry)


def test_bs_h6_the_referee_never_plays_the_last_card():
    view = judge("P1v1 2v2 P3v3 4v4 6v6 7v7 8v8 9v9 10v10", viewer=eyes_of(A))
    assert [action.notation for action in view.prompt.legal] == ["hit 5"]
    assert not view.prompt.only_pass


def test_bs_h7_at_match_time_the_round_is_finished():
    first, rest = A_WINS.split(" ", 1)
    assert not judge(first, "clock: match").HasField("result")
    won, drawn = judge(first, "clock: match", rest).result, judge(B_WINS, first, "clock: match", rest).result
    assert (won.winner, won.rule) == (A, "BS-H7")
    assert (drawn.winner, drawn.rule) == (NOBODY, "BS-H7")
