"""`referee play`: a person at a seat."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress

import grpc
from rich.console import RenderableType
from rich.rule import Rule

from referee.locales.wording import Saying, say
from referee.text.typed import fold
from referee.v1.match_pb2 import STATUS_PAUSED, View
from referee.v1.match_service_pb2 import WatchResponse
from referee_cli.commands.interactive.keyboard import Keyboard
from referee_cli.output import terminal
from referee_client import Referee, RefereeError, Seat
from referee_client.signed_requests import own_part
from referee_replay.terminal.drawings import drawing_of
from referee_replay.terminal.screen import refusal_line, screen, told

_WORDS = Saying("judge MESSAGE, appeal MESSAGE, concede, table, auto (passing on or off), quit.")
_HELP = Saying("Also: {words}", words=_WORDS)
_SHUT_OUT_HELP = Saying("Type: judge MESSAGE, claim, table or quit. Another key file is given with --key.")
# As they are typed with a Japanese input method on, whichever language is shown.
_JAPANESE = {
    "はい": "yes",
    "いいえ": "no",
    "パス": "pass",
    "ジャッジ": "judge",
    "上訴": "appeal",
    "投了": "concede",
    "盤面": "table",
    "自動パス": "auto",
    "ヘルプ": "help",
    "終了": "quit",
}
_MISTYPED = (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED)


class InteractiveSeat:
    def __init__(self, player: Referee, match_id: str, auto_pass: bool) -> None:
        self._player = player
        self._match_id = match_id
        self._auto_pass = auto_pass
        self._keyboard = Keyboard()
        self.last_view = View()
        self._is_at_prompt = False
        # A call points at the refusal that came just before it.
        self._last_refusal = 0

    async def play(self) -> None:
        # A stream is tried for a minute, in silence. This fails soon if the server can't serve the match.
        await self._player.view(self._match_id)
        async with await self._player.sit(self._match_id, self._tell) as seat:
            names, me = seat.view.names, seat.view.viewer - 1
            terminal.tell(
                say("You are {name}, against {opponent}.", name=names[me], opponent=names[1 - me]), "bold"
            )
            terminal.tell(say("At any time: {words}", words=_WORDS), "dim")
            if seat.view.HasField("signing") and not seat.why_shut_out:
                terminal.tell(
                    say(
                        "This match is signed. Your key is {fingerprint}.",
                        fingerprint=own_part(seat.view).claim.fingerprint,
                    ),
                    "dim",
                )
            if seat.view.status == STATUS_PAUSED:
                # Whoever comes now has not been told why.
                self._show_question(seat.view)
            try:
                while not seat.view.HasField("result"):
                    await (self._wait_outside(seat) if seat.why_shut_out else self._turn(seat))
                terminal.show(Rule(style="dim"), screen(seat.view))
                if seat.was_played_by_another:
                    terminal.tell(
                        say(
                            "{why_shut_out} `referee judge call` still does that.",
                            why_shut_out=seat.why_shut_out,
                        ),
                        "bold red",
                    )
            except EOFError:
                terminal.tell(say("You have left your seat. The same command brings you back."))
            finally:
                self.last_view = seat.view

    async def _wait_outside(self, seat: Seat) -> None:
        """Lasts while another key holds the seat, or this one has been put out."""
        terminal.tell(why := seat.why_shut_out, "bold red")
        terminal.tell(str(_SHUT_OUT_HELP))
        let_in = asyncio.create_task(
            seat.until(lambda now: seat.why_shut_out != why or now.HasField("result"))
        )
        try:
            while (line := await self._line_unless(let_in, View())) is not None:
                if fold(line) == "claim":
                    response = await self._player.claim(self._match_id)
                    if response.HasField("refused"):
                        terminal.show(refusal_line(response.refused))
                elif _split(line)[0] in ("judge", "quit", "exit", "table"):
                    await self._obey(seat, seat.view, line)
                else:
                    terminal.tell(str(_SHUT_OUT_HELP))
        finally:
            let_in.cancel()

    async def _turn(self, seat: Seat) -> None:
        """Lasts until the question changes."""
        view = seat.view
        if view.prompt.only_pass and self._auto_pass:
            await self._act(seat, view, view.prompt.legal[0].notation)
            return
        if view.HasField("prompt"):
            self._show_question(view)
        elif view.signing.open_prompt_id:
            pass  # The seat opens its choice by itself.
        elif view.waiting_for:
            terminal.tell(say("Waiting for {name}…", name=view.names[view.waiting_for[0] - 1]), "dim")
        else:
            terminal.tell(say("Waiting for a judge…"), "yellow")

        def has_moved_on(now: View) -> bool:
            was_opened = bool(view.signing.open_prompt_id) and not now.signing.open_prompt_id
            is_shut_out = bool(seat.why_shut_out)
            return now.prompt.id != view.prompt.id or now.status != view.status or was_opened or is_shut_out

        moved_on = asyncio.create_task(seat.until(has_moved_on))
        try:
            while not has_moved_on(seat.view):
                # A script's lines are answers, so each is kept until there is a question.
                if not (self._keyboard.is_live or view.HasField("prompt")):
                    await _unless(moved_on, self._leave_if_told())
                elif (line := await self._line_unless(moved_on, view)) is not None:
                    await self._obey(seat, view, line)
        finally:
            moved_on.cancel()

    async def _leave_if_told(self) -> None:
        """`quit` answers no question, so it waits for none."""
        if _split(await self._keyboard.next_line() or "")[0] in ("quit", "exit"):
            raise EOFError
        await asyncio.Future()

    async def _line_unless(self, moved_on: "asyncio.Task[View]", view: View) -> str | None:
        return await _unless(moved_on, self._read_line(view.HasField("prompt")))

    async def _read_line(self, with_prompt: bool = True) -> str:
        self._is_at_prompt = with_prompt and self._keyboard.is_live
        if self._is_at_prompt:
            terminal.out.print("> ", end="")
        try:
            return await self._keyboard.line()
        finally:
            self._is_at_prompt = False

    async def _ask(self, question: RenderableType) -> str:
        terminal.show(question)
        return await self._read_line()

    async def _obey(self, seat: Seat, view: View, line: str) -> None:
        word, rest = _split(line)
        line = _JAPANESE.get(fold(line), line)
        try:
            match word:
                case "":
                    pass
                case "quit" | "exit":
                    raise EOFError
                case "help" | "?":
                    terminal.tell(str(_HELP))
                case "table":
                    self._show_question(seat.view)
                case "auto":
                    self._auto_pass = not self._auto_pass
                    terminal.tell(
                        say("Automatic passing is on.")
                        if self._auto_pass
                        else say("Automatic passing is off.")
                    )
                case "judge" | "appeal" as kind:
                    await self._call_judge(seat, rest, is_appeal=kind == "appeal")
                case "concede":
                    await self._act(seat, view, line)
                case _ if not view.HasField("prompt"):
                    terminal.tell(say("You have nothing to decide just now. {help}", help=_HELP))
                case _ if view.HasField("lobby"):
                    await self._act(seat, view, line)
                case _:
                    if notation := await drawing_of(view.game).complete(view, line, self._ask):
                        await self._act(seat, view, notation)
        except RefereeError as error:
            if error.code not in _MISTYPED:
                raise
            terminal.tell(error.message, "red")

    async def _act(self, seat: Seat, view: View, notation: str) -> None:
        _, refused = await seat.act(notation, prompt_id=view.prompt.id)
        self._last_refusal = refused.number if refused is not None else 0
        if refused is not None:
            terminal.show(refusal_line(refused))

    async def _call_judge(self, seat: Seat, message: str, is_appeal: bool) -> None:
        response = await self._player.judging.call(
            self._match_id, message, about_refusal=self._last_refusal, appeal=is_appeal
        )
        if response.HasField("refused"):
            terminal.show(refusal_line(response.refused))
        await seat.reach(response.view.seq)

    def _show_question(self, view: View) -> None:
        terminal.show(Rule(style="dim"), screen(view))
        if not view.HasField("prompt"):
            return
        terminal.tell(view.prompt.text, "bold")
        terminal.show(say("Type: here") if view.HasField("lobby") else drawing_of(view.game).menu(view))

    def _tell(self, update: WatchResponse) -> None:
        lines = list(told(update))
        if lines and self._is_at_prompt:
            terminal.out.print()
        terminal.show(*lines)
        if lines and self._is_at_prompt and update.view.HasField("prompt"):
            terminal.out.print("> ", end="")


def _split(line: str) -> tuple[str, str]:
    """Its first word, as it is compared, and the rest as it was typed."""
    word, _, rest = line.replace("\u3000", " ").partition(" ")
    return _JAPANESE.get(fold(word), fold(word)), rest.strip()


async def _unless(moved_on: "asyncio.Task[View]", typing: Coroutine[None, None, str | None]) -> str | None:
    typed = asyncio.create_task(typing)
    await asyncio.wait([typed, moved_on], return_when=asyncio.FIRST_COMPLETED)
    if typed.done():
        return typed.result()
    typed.cancel()
    with suppress(asyncio.CancelledError):
        await typed
    moved_on.result()
    return None
