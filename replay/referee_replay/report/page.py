"""One self-contained page about one match."""

from collections.abc import Sequence
from datetime import UTC, datetime

from jinja2.utils import htmlsafe_json_dumps

from referee.games.registry import GAMES
from referee.games.seats import JUDGE, seat_of
from referee.match.narration import narrate_result
from referee.match.rulebook import RULES, rules_of
from referee.text.typed import printable
from referee.v1.judge_service_pb2 import ReviewMatchResponse
from referee.v1.match_pb2 import View
from referee_replay.report import assets
from referee_replay.report.packing import Packer
from referee_replay.report.timeline import Timeline
from referee_replay.report.verdict import verdict_for
from referee_replay.verify.match import Verification


def render_report(review: Sequence[ReviewMatchResponse], verification: Verification | None, at: int) -> str:
    """`review` is one viewer's. The page opens at record `at`, and holds nothing that they could not see."""
    view = review[-1].update.view
    game = GAMES.get(view.game)
    names = [printable(name) for name in view.names]
    timeline, packer = Timeline(), Packer()
    entries = [timeline.add(step) for step in review]
    views = [packer.pack(step.update.view) for step in review]
    cited = {line.rule for entry in entries for line in entry.lines}
    rules = {
        rule_id: rule for rule_id, rule in (rules_of(game) if game else RULES).items() if rule_id in cited
    }
    data = {
        "parts": packer.new_parts(),
        "views": views,
        "at": at,
        "rules": {rule_id: rule.text for rule_id, rule in rules.items()},
    }
    return assets.templates.get_template("report.html").render(
        view=view,
        title=game.title if game else view.game,
        names=names,
        eyes=_eyes(view, names),
        began=_date(review[0].update.time_ms),
        verdict=verdict_for(verification, view.viewer),
        result=narrate_result(view.result, names) if view.HasField("result") else None,
        disputes=[(entry, line) for entry in entries for line in entry.lines if line.is_dispute],
        timeline=timeline.html(entries),
        rules=rules,
        data=htmlsafe_json_dumps(data, separators=(",", ":"), ensure_ascii=False),
        scripts=assets.report_scripts(view.game),
        styles=assets.report_styles(view.game),
        policy_sources=assets.policy_sources,
    )


def _eyes(view: View, names: Sequence[str]) -> str:
    if seat := seat_of(view.viewer):
        return f"As {names[seat - 1]} saw it"
    return "As a judge sees it, with every secret" if view.viewer == JUDGE else "As a spectator saw it"


def _date(time_ms: int) -> str:
    try:
        return datetime.fromtimestamp(time_ms / 1000, UTC).strftime("%Y-%m-%d %H:%M UTC")
    except (ValueError, OverflowError, OSError):  # A forged record can hold any time.
        return "an impossible date"
