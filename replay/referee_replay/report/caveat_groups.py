"""Caveats, under a heading for each kind."""

from collections.abc import Iterable

from referee.locales.wording import Saying
from referee_replay.verify.caveats import Caveat

HEADINGS = {
    "unsigned_actions": Saying("Unsigned actions"),
    "actions_without_receipt": Saying("Actions without receipt"),
    "key_replaced": Saying("Key replaced"),
    "key_disputed": Saying("Key disputed"),
    "key_not_in_event": Saying("Key not in event"),
    "shuffle_not_committed": Saying("Shuffle not committed"),
    "commitment_voided": Saying("Commitment voided"),
    "choice_sent_in_clear": Saying("Choice sent in clear"),
    "refusal_not_logged": Saying("Refusal not logged"),
    "refusal_missing": Saying("Refusal missing"),
    "effects_by_hand": Saying("Effects by hand"),
    "declaration_read_otherwise": Saying("Declaration read otherwise"),
    "over_budget": Saying("Stopped for a judge"),
    "rewound": Saying("Rewinds"),
    "ruling": Saying("Other rulings"),
    "clock_ran_out": Saying("Clock ran out"),
    "result_by_hand": Saying("Result by hand"),
    "result_overridden": Saying("Result overridden"),
    "result_cleared": Saying("Result cleared"),
    "table_replayed": Saying("Table replayed"),
    "round_undone": Saying("Round undone"),
    "correction_not_counted": Saying("Correction not counted"),
    "result_not_counted": Saying("Result not counted"),
    "lots_not_committed": Saying("Lots not committed"),
    "lots_without_words": Saying("Lots without words"),
    "late_entry": Saying("Late entry"),
    "settings_edited": Saying("Settings edited"),
    "player_edited": Saying("Player edited"),
    "applications_not_shown": Saying("Applications not shown"),
    "pairings_swapped": Saying("Pairings swapped"),
    "status_by_hand": Saying("Status by hand"),
    "ended_early": Saying("Ended early"),
    "deadline_moved": Saying("Deadline moved"),
    "staff_not_in_event": Saying("Staff not in event"),
    "tokens_read": Saying("Tokens read"),
    "seed_read": Saying("Seed read"),
    "unfair_options": Saying("Unfair options"),
    "older_rules": Saying("Older rules"),
    "unfinished": Saying("No end in this file"),
    "story_unchecked": Saying("Story unchecked"),
    "story_overtaken": Saying("Story overtaken"),
    "story_reworded": Saying("Story reworded"),
}


def by_code(caveats: Iterable[Caveat]) -> list[tuple[str, list[Caveat]]]:
    """The rarest first: one overridden result must not drown among a thousand unsigned matches."""
    groups: dict[str, list[Caveat]] = {}
    for caveat in caveats:
        groups.setdefault(str(HEADINGS[caveat.code]), []).append(caveat)
    return sorted(groups.items(), key=lambda group: len(group[1]))
