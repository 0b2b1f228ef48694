"""Good input, to be damaged."""

import csv
import io
import json
import re
from pathlib import Path

from openpyxl import Workbook

from corpus.making import printed

ROOT = Path(__file__).parent.parent
FROZEN = ROOT / "tests/frozen/1.4"
_SETS = ("corpus/making/library.csv", "corpus/making/written.csv")

ROSTERS = (
    "id,name,deck,email\n1,Ann,yui-and-mio,ann@example.org\n2,山田 太郎,ritsu-and-mugi,090-1234-5678\n",
    '参加者一覧\n\n番号;姓;名;デッキ\n7;山田;花子;"4 01-001\n4 01-002"\n8;Lee;Bo;yui-and-mio\n',
    "Timestamp\tFirst name\tLast name\tDeck list\n2024/01/02 10:00\tAnn\tLee\tuploaded\n",
)
RESULTS = (
    "round,table,player_a,player_b,wins_a,wins_b,draws\n1,1,Ann,Bo,2,1,0\n1,2,Cy,BYE,,,\n2,1,Ann,Cy,1,1,1\n",
    "Round;Player 1;Player 2;Result\n1;Ann;Bo;2-0\n1;Cy;Di;draw\n2;Ann;Cy;0-2-1\n2;Bo;Di;double loss\n",
    "回戦,卓,プレイヤー1,プレイヤー2,勝者\n1,1,山田,田中,山田\n1,2,佐藤,不戦勝,\n",
)
FORMS = ("Ann Lee\nann@example.org\nyui-and-mio", "山田　太郎\n+81 90-1234-5678\n# 090 1234 5678\n4 01-001\n")
LANGUAGES = ("ja,en-US;q=0.9,en;q=0.8", "ja_JP.UTF-8", "*;q=0.5, fr ; q = 1.000")
REQUESTS = (
    '{"matchId":"m","action":{"notation":"hit 3","bashAndSmash":{}},"signature":{"seenSeq":3}}',
    '{"match_id":"m","commitment":{"hash":"00","memo":"AAAA"},"action":{"term":{}}}',
    '{"settings":{"name":"Cup","options":{"a":"b"},"timeControl":{"moveSeconds":1.5},"cut":4,'
    '"format":"TOURNAMENT_FORMAT_SWISS","tiebreakers":["omw"],"signed":true}}',
    '{"roster":"AAAA","entrants":[{"name":"Ann"}],"deckFiles":{"a":"AAAA"},"fileOptions":{}}',
)


def frozen(*names: str) -> list[bytes]:
    return [(FROZEN / name).read_bytes() for name in names]


def japanese_texts() -> list[str]:
    """The invented texts that the tests read."""
    tests = sorted((ROOT / "tests/referee/games/precious_memories").rglob("*.py"))
    found = (
        text for path in tests for text in re.findall(r'"([^"\n]*[ぁ-ん][^"\n]*。)"', path.read_text("utf-8"))
    )
    return [*dict.fromkeys(found), *(record["text"] for record in printed.records())]


def effects() -> list[str]:
    rows = (row for name in _SETS for row in csv.DictReader(io.StringIO((ROOT / name).read_text("utf-8"))))
    return [row["effect"] for row in rows if row["effect"]]


def declarations() -> list[str]:
    return [printed.DECLARATION, *(effect.rpartition(": ")[2] for effect in effects() if ": " in effect)]


def card_json() -> list[str]:
    records = printed.records()
    lines = [json.dumps(record, ensure_ascii=False) for record in records]
    return [lines[1], "\n".join(lines[:3]), json.dumps(records[7:10]), json.dumps({"cards": records[-2:]})]


def card_sheets() -> list[str]:
    records = printed.records()[:3]
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    lines = (FROZEN / "library/set.csv").read_text("utf-8").splitlines(keepends=True)
    return ["\n".join(map(",".join, rows)), "".join(lines[:5])]


def deck_lists() -> list[str]:
    starter = ROOT / "referee/games/precious_memories/cards/data/yui-and-mio.txt"
    return [
        starter.read_text("utf-8"),
        printed.DECK,
        "枚数,カード番号\n4,01-001\n",
        "01-001 x4\n平沢 唯 ×２枚\n01-003a\t4\n",
    ]


def workbooks() -> list[bytes]:
    saved = []
    for text in (ROSTERS[0], RESULTS[0]):
        book = Workbook()
        for row in csv.reader(io.StringIO(text)):
            book.worksheets[0].append([int(cell) if cell.isdigit() else cell for cell in row])
        book.worksheets[0]["H2"] = book.properties.created.replace(2024, 1, 2, 3, 4, 5, 0)
        book.save(file := io.BytesIO())
        saved.append(file.getvalue())
    return saved
