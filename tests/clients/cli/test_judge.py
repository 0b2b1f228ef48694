"""A dispute, at the terminal."""

import sys
from contextlib import suppress

import typer

from referee_cli.commands import judge as commands
from referee_cli.output import terminal
from tests.support.processes import referee


def test_a_dispute_from_the_call_to_the_appeal(server, tmp_path):
    match, a, b = server.match("--move-seconds", 600)
    judge = {"env": {"REFEREE_TOKEN": server.run("judge", "appoint", "Floor", "--json").json["token"]}}
    server.run("act", match, "hit 6", "--token", a)
    server.run("act", match, "parry 3", "--token", b)
    assert server.run("judge", "call", match, "I", "misclicked", "--about", 2, "--token", a).status == 0
    assert "Ann (a) calls about record 2: “I misclicked”" in server.run("judge", "calls", **judge).out
    assert "Bo chooses Parry (3)" in server.run("judge", "look", match, **judge).out

    declined = server.run("judge", "rewind", match, 1, "--reason", "Agreed", stdin="n\n", **judge)
    assert declined.status == 1
    assert "Ann's Hit 6 meets Bo's Parry: Bo scores 6." in declined.out
    assert (
        "Play goes on"
        in server.run("judge", "rewind", match, 1, "--reason", "Agreed", stdin="y\n", **judge).out
    )

    assert server.run("judge", "call", match, "Unfair", "--appeal", "--token", b).status == 0
    assert "A draw" in server.run("judge", "rule", match, "agreed-draw", "--reason", "Both agree").out
    assert (
        server.run("judge", "call", match, "Again", "--appeal", "--token", b, "--json").json["refused"][
            "rule"
        ]
        == "REF-8"
    )
    corrected = server.run(
        "judge", "rule", match, "correct-result", "--result", "b 1-2", "--reason", "Slip", "--json", **judge
    )
    assert corrected.json["view"]["result"]["score"] == {"wins_a": 1, "wins_b": 2}
    assert server.run("judge", "revoke", "Floor").status == 0
    assert server.run("judge", "calls", **judge).status == 3

    transcript = tmp_path / "match.txt"
    transcript.write_text(server.run("replay", match, "--transcript").out)
    assert "# rewound: b: parry 3" in transcript.read_text()
    assert referee("check", transcript, "--json").json["view"]["result"] == corrected.json["view"]["result"]


def test_a_replay_through_a_spectators_eyes_is_no_look(server, tmp_path):
    match, *_ = server.match()
    assert server.run("replay", match, "--as", "spectator", "--json").json["view"]["seq"] == 1
    both = server.run("replay", match, "--html", tmp_path / "report.html", "--transcript")
    assert "looks at the evidence" in both.out
    assert (tmp_path / "report.html").exists()


def test_at_a_terminal_a_ruling_that_turns_out_to_end_the_match_asks_first(server, monkeypatch):
    match, *_ = server.match()
    answers = iter([False, True])
    # As for a card's effect, the command can't tell beforehand.
    monkeypatch.setattr(commands, "_question", lambda _: "")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(terminal, "confirms", lambda _: next(answers))

    def is_over_after_a_round_loss():
        with suppress(typer.Exit):
            commands.rule(
                match, "round-loss", "Slow", seat="a", server=server.address, token=server.organiser_token
            )
        return "result" in server.run("view", match, "--json").json["view"]

    assert [is_over_after_a_round_loss() for _ in range(3)] == [False, False, True]
