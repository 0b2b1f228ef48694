"""Each game's drawing."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from rich.console import RenderableType

from referee.v1.match_pb2 import View
from referee_replay.terminal import bash_and_smash, precious_memories, precious_memories_menu

# Shows something, and returns the line that the player types.
Ask = Callable[[RenderableType], Awaitable[str]]


class Drawing(NamedTuple):
    draw: Callable[[View], RenderableType]
    # The actions on offer. Without it, `play` lists the prompt's, with numbers to pick them by.
    menu: Callable[[View], RenderableType] | None = None
    # From what the player typed or picked to the notation to send, perhaps by asking more. "" sends nothing.
    complete: Callable[[View, str, Ask], Awaitable[str]] | None = None


DRAWINGS = {
    "bash-and-smash": Drawing(bash_and_smash.draw, bash_and_smash.menu, bash_and_smash.complete),
    "precious-memories": Drawing(
        precious_memories.draw, precious_memories_menu.menu, precious_memories_menu.complete
    ),
}
