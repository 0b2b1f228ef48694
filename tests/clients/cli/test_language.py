"""The command in Japanese."""

import re

import pytest

from referee.errors import BadInput
from referee_cli import command_line, language, main
from tests.support.processes import ServerProcess, referee

JAPANESE = {"REFEREE_LANG": "ja"}
# What is typed, and so stays as it is: commands, flags, ids, tokens, files, and rule ids.
_TYPED = re.compile(r"`[^`]*`|referee [ -~]*|referee:|--[\w-]+|[!-~]*[0-9./_][!-~]*", re.ASCII)
_NAMES = {"BASH", "SMASH", "bash", "and", "smash", "OMW", "OGW", "URL", "UTC"}
_NOTATION = {"hit", "parry", "concede", "RULING"}


def english_in(text):
    return set(re.findall("[A-Za-z]{3,}", _TYPED.sub(" ", text))) - _NAMES - _NOTATION


@pytest.mark.parametrize(
    ("arguments", "variables", "expected"),
    [
        ("view M", "", "en"),
        ("view M", "LANG=ja_JP.eucJP", "ja"),
        ("view M", "LANG=Japanese_Japan.932", "ja"),
        ("view M", "LANG=ja_JP LC_MESSAGES=en_GB", "en"),
        ("view M", "LC_MESSAGES=en_GB LC_ALL=ja_JP", "ja"),
        ("view M", "LC_ALL=en_GB LANGUAGE=fr:ja:en", "ja"),
        ("view M", "LANG=ja_JP LANGUAGE=en:ja", "en"),
        ("view M", "LC_ALL=C LANGUAGE=ja", "en"),
        ("view M", "LANG=ja_JP LC_ALL= REFEREE_LANG=", "ja"),
        ("view M", "LANG=jam_JM", "en"),
        ("view M", "LANGUAGE=ja REFEREE_LANG=en", "en"),
        ("--lang ja view M", "REFEREE_LANG=en", "ja"),
        ("tournament --lang=JA status", "", "ja"),
        ("view M --lang ja --lang en", "LANG=ja_JP", "en"),
        ("view M --json", "LANG=ja_JP REFEREE_LANG=ja", "en"),
        ("view M --json --lang ja", "", "ja"),
        ("judge rule M note --reason --json", "LANG=ja_JP", "ja"),
        ("judge rule M note --reason --lang=ja", "", "en"),
        ("judge call M -- --lang ja", "", "en"),
    ],
)
def test_the_flag_comes_before_json_the_variable_and_the_locale(arguments, variables, expected):
    line = command_line.read(main.app, arguments.split())
    environment = dict(pair.split("=") for pair in variables.split())
    assert language.chosen(line.language, line.as_json, environment, "utf-8") == expected


@pytest.mark.parametrize(
    ("flag", "variable", "cause"), [("fr", "", "--lang"), ("", "", "--lang"), (None, "jp", "REFEREE_LANG")]
)
def test_a_language_that_we_lack_is_refused(flag, variable, cause):
    with pytest.raises(BadInput, match=f"{cause} takes en.ja"):
        language.chosen(flag, False, {"REFEREE_LANG": variable}, "utf-8")


def test_a_terminal_without_japanese_gets_english_unless_it_insists():
    assert language.chosen(None, False, {"LANG": "ja_JP"}, "latin-1") == "en"
    assert language.chosen(None, False, {"LANG": "ja_JP"}, "cp932") == "ja"
    insisted = referee("deck", "--help", "--lang", "ja", env={"PYTHONIOENCODING": "ascii"})
    assert (insisted.status, "\\u4f7f" in insisted.out) == (0, True)


def test_help_and_usage_errors_are_whole_and_in_japanese():
    shown = referee("tournament", "undo-round", "-h", env=JAPANESE).out
    assert "[必須]" in shown
    assert "同じIDでコマンドを繰り返しても、1回分だけ処理されます。" in re.sub(r"[│\s]", "", shown)
    for arguments, cause in (
        ("view", "'MATCH'を指定してください"),
        ("view --lang fr", "は使えません"),
        ("veiw", "'view', 'verify'のことですか"),
        ("view M --at 0", "'--at'の値が正しくありません。1以上にしてください"),
    ):
        ran = referee(*arguments.split(), env=JAPANESE)
        assert (ran.status, cause in ran.err) == (2, True), ran.err


def test_an_event_and_its_match_have_no_english_but_the_servers_log_has_no_japanese(redis_program, tmp_path):
    with ServerProcess(
        tmp_path / "data", "--lang", "ja", "--log-calls", env={"LC_ALL": "ja_JP.none"}
    ) as server:
        shown = []

        def run(*arguments, status=0, **keywords):
            ran = server.run(*arguments, env=JAPANESE, **keywords)
            assert ran.status == status, ran
            shown.append(ran.out + ran.err)
            return ran

        event = run("tournament", "create", "冬杯", "--game", "bash-and-smash", "--rounds", 1).out
        event = re.search("[0-9a-f]{24}", event)[0]
        link = re.search(r"sign-up (\S+)", run("tournament", "open-sign-up", event, "--cap", 8).out)[1]
        for name in ("唯", "澪"):
            run("tournament", "sign-up", link, name)
        players = server.run("tournament", "players", event, "--tokens", "--json").json["players"]
        seat = ("--token", players[0]["token"])
        match = re.search("[0-9a-f]{24}", run("tournament", "start", event).out)[0]
        run("play", match, *seat, stdin="１１\nジャッジ　押し間違えました\n終了\n")
        assert "押し間違えました" in run("judge", "calls").out
        assert "一時停止中" in run("play", match, *seat, stdin="終了\n").out
        assert "巻き戻しますか" in run("judge", "rewind", match, 1, "--reason", "合意", stdin="はい\n").out
        assert (
            server.run("view", match, *seat, "--json", env=JAPANESE).json["view"]["prompt"]["text"].isascii()
        )
        run("tournament", "pairings", event)
        run("play", match, *seat, stdin="投了\n")
        run("tournament", "result", event, 1, "2-1", "--reason", "訂正")
        run("tournament", "standings", event, "--explain", "唯")
        assert "順位   プレイヤー   勝ち点" in run("tournament", "standings", event).out
        run("tournament", "start", event, status=1)
        run("tournament", "finish", event)
        run("tournament", "export", event, "-o", tmp_path / "cup.jsonl")
        run("replay", tmp_path / "cup.jsonl")
        run("view", "0" * 24, status=2)
        shown.append(referee("verify", tmp_path / "cup.jsonl", env=JAPANESE).out)
    assert not english_in("\n".join(shown)), "\n".join(shown)
    assert not re.search(r"[ぁ-ん]|\\u30", server.log.read_text())


def test_help_shows_no_value_beside_a_flag():
    shown = referee("match", "create", "--help").out
    assert "--signed" in shown and "bool" not in shown
