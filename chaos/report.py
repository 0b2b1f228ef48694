"""A run's outcomes as a Markdown table, one column for each trial."""

from collections import Counter
from collections.abc import Sequence

from chaos.checks import Breach
from chaos.running import Outcome

# Of each kind.
_SHOWN_FINDINGS = 5


def report(outcomes: Sequence[Outcome]) -> str:
    paragraphs = [_table(outcomes)]
    if real := [outcome for outcome in outcomes if not outcome.trial.must_find]:
        faults = sum((outcome.faults for outcome in real), Counter[str]())
        requests = sum((outcome.requests for outcome in real), Counter[str]())
        actions = sum(outcome.actions for outcome in real)
        paragraphs += [
            f"Controls aside: {actions:,} accepted actions and {faults.total()} faults ({_kinds(faults)}).",
            f"Officials' requests: {_kinds(requests)}.",
        ]
    for outcome in outcomes:
        if not outcome.has_passed:
            unfound = [
                f"it found no {one.value}" for one in outcome.trial.must_find if not outcome.count(one)
            ]
            paragraphs.append("\n  ".join([f"{outcome.trial.name} FAILED:", *(unfound or _details(outcome))]))
    return "\n\n".join(paragraphs)


def _kinds(counts: Counter[str]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count:,}" for name, count in sorted(counts.items()))


def _details(outcome: Outcome) -> list[str]:
    by_breach = ([one.detail for one in outcome.findings if one.breach is breach] for breach in Breach)
    return [detail for details in by_breach for detail in details[:_SHOWN_FINDINGS]]


def _table(outcomes: Sequence[Outcome]) -> str:
    figures = dict.fromkeys(name for one in outcomes for name in one.figures)
    rows = [
        ["", *(one.trial.name + " (control)" * bool(one.trial.must_find) for one in outcomes)],
        *([name, *(f"{one.figures[name]:,}" for one in outcomes)] for name in figures),
        *([breach.value, *(f"{one.count(breach):,}" for one in outcomes)] for breach in Breach),
        ["verdict", *map(_verdict, outcomes)],
    ]
    first, *widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    return "\n".join(
        f"| {' | '.join([name.ljust(first), *map(str.rjust, cells, widths)])} |" for name, *cells in rows
    )


def _verdict(outcome: Outcome) -> str:
    if not outcome.has_passed:
        return "FAILED"
    return "found" if outcome.trial.must_find else "passed"
