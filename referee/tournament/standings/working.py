"""How a player's place in the standings comes about, in sentences."""

from collections.abc import Callable, Sequence

from referee.games.seats import A, B, Seat
from referee.locales.wording import listed, say, say_as, say_counted
from referee.tournament.formats import losses
from referee.tournament.standings import figures, order
from referee.tournament.standings.figures import FLOOR, WIN, Tallies
from referee.tournament.standings.order import Order, Step
from referee.tournament.standings.tiebreakers import TIEBREAKERS
from referee.v1.tournament_pb2 import Standing, TournamentSettings


def explain(
    line: Standing,
    player: str,
    rivals: Sequence[str],
    tallies: Tallies,
    settings: TournamentSettings,
    label: Callable[[str], str] = str,
    ranked: Order | None = None,
) -> None:
    """Fills in the line's rounds and working, which compares the player with each of `rivals`."""
    own, ranked = tallies[player], ranked or order.ordered(tallies, settings)
    line.rounds.extend(figures.explain(player, tallies))
    for played in line.rounds:
        played.opponent = played.opponent and label(played.opponent)
    line.working.append(
        say(
            "Points {points} = {each} × {wins} won + {draws} drawn",
            points=own.points,
            each=WIN,
            wins=own.wins,
            draws=own.draws,
        )
    )
    for step in ranked.steps:
        heading, value = TIEBREAKERS[step.name].heading, order.figure(player, step).text
        if value:
            line.working.append(f"{heading} {value} = {_sum(player, step, label)}")
        elif player in step.keys:
            line.working.append(say("{heading}: no opponent yet", heading=heading))
        else:
            line.working.append(say("{heading}: not needed, as nobody is level by then", heading=heading))
    line.working.extend(_against(player, rival, ranked, tallies, label) for rival in rivals)
    if settings.max_losses:
        line.working.append(_losses(losses.counted(own.rounds, settings)[player], settings))


def neighbours(lines: Sequence[Standing], line: Standing) -> list[Standing]:
    return [other for other in lines if abs(other.rank - line.rank) == 1]


def _losses(lost: int, settings: TournamentSettings) -> str:
    if not settings.draws_per_loss:
        return say("Losses {lost}: a player is out at {most}.", lost=lost, most=settings.max_losses)
    return say_counted(
        "Losses {lost}, counting {count} draw as one: a player is out at {most}.",
        "Losses {lost}, counting {count} draws as one: a player is out at {most}.",
        settings.draws_per_loss,
        lost=lost,
        most=settings.max_losses,
    )


def _sum(player: str, step: Step, label: Callable[[str], str]) -> str:
    own, places = step.before.tallies[player], step.before.places
    match step.name:
        case "gw":
            is_raised = step.before.gw_floor and own.game_points < FLOOR * WIN * max(own.games, 1)
            rate = say_counted(
                "{points} game points / ({each} × {count} game)",
                "{points} game points / ({each} × {count} games)",
                own.games,
                points=own.game_points,
                each=WIN,
            )
            return say("{rate}, raised to 1/3", rate=rate) if is_raised else rate
        case "omw":
            return say_counted(
                "the mean of their match-win rates, over {count} opponent",
                "the mean of their match-win rates, over {count} opponents",
                len(own.opponents),
            )
        case "ogw":
            return say_counted(
                "the mean of their game-win rates, over {count} opponent",
                "the mean of their game-win rates, over {count} opponents",
                len(own.opponents),
            )
        case "head-to-head":
            level = (played for played in own.rounds if played.b and places[played.b] == places[player])
            if met := [_meeting(played.result.winner, label(played.b)) for played in level]:
                return say("wins less losses against those level by then: {met}", met=listed(met))
            return say("wins less losses against those level by then: met none of them")
    ranks = [f"{label(one)} ({places[one]})" for one in sorted(own.opponents, key=places.__getitem__)]
    return say(
        "the highest of the opponents' places by then; the next break a tie: {ranks}", ranks=listed(ranks)
    )


def _meeting(winner: Seat, opponent: str) -> str:
    if winner == A:
        return say("beat {opponent}", opponent=opponent)
    return (
        say("lost to {opponent}", opponent=opponent)
        if winner == B
        else say("had no winner with {opponent}", opponent=opponent)
    )


def _against(player: str, rival: str, ranked: Order, tallies: Tallies, label: Callable[[str], str]) -> str:
    if lead := tallies[player].points - tallies[rival].points:
        return _decided(lead > 0, label(rival), say_as("of the standings", "points"))
    for step in ranked.steps:
        if (own := step.keys[player]) != (other := step.keys[rival]):
            heading = str(TIEBREAKERS[step.name].heading)
            return _decided(own > other, label(rival), heading if heading.isupper() else heading.lower())
    return say("Level with {player} on every figure.", player=label(rival))


def _decided(is_ahead: bool, rival: str, figure: str) -> str:
    return (
        say("Ahead of {rival} on {figure}.", rival=rival, figure=figure)
        if is_ahead
        else say("Behind {rival} on {figure}.", rival=rival, figure=figure)
    )
