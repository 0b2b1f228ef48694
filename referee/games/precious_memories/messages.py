"""Short names for this game's generated messages."""

from typing import TypeAlias

from referee.v1 import match_pb2
from referee.v1 import precious_memories_pb2 as pb

Action: TypeAlias = pb.PreciousMemoriesAction
Definition: TypeAlias = pb.PreciousMemoriesDefinition
Effect: TypeAlias = pb.PreciousMemoriesEffect
Event: TypeAlias = pb.PreciousMemoriesEvent
Flow: TypeAlias = pb.PreciousMemoriesFlow
# A match's event, which holds one of the game's.
MatchEvent: TypeAlias = match_pb2.Event
Place: TypeAlias = pb.PreciousMemoriesPlace
Question: TypeAlias = pb.PreciousMemoriesQuestion
Stock: TypeAlias = pb.PreciousMemoriesMaterials
View: TypeAlias = pb.PreciousMemoriesView

Area: TypeAlias = pb.PreciousMemoriesArea.ValueType
NOWHERE = pb.PRECIOUS_MEMORIES_AREA_UNSPECIFIED
DECK = pb.PRECIOUS_MEMORIES_AREA_DECK
HAND = pb.PRECIOUS_MEMORIES_AREA_HAND
MAIN = pb.PRECIOUS_MEMORIES_AREA_MAIN
SUPPORT = pb.PRECIOUS_MEMORIES_AREA_SUPPORT
POINTS = pb.PRECIOUS_MEMORIES_AREA_POINTS
DISCARD = pb.PRECIOUS_MEMORIES_AREA_DISCARD
ATTACHED = pb.PRECIOUS_MEMORIES_AREA_ATTACHED
STACK = pb.PRECIOUS_MEMORIES_AREA_STACK
EX_DECK = pb.PRECIOUS_MEMORIES_AREA_EX_DECK
REMOVED = pb.PRECIOUS_MEMORIES_AREA_REMOVED
FIELD = (MAIN, SUPPORT)
HIDDEN = (DECK, HAND, EX_DECK)
# As effects name them.
PHASES = {"main": View.PHASE_MAIN, "approach": View.PHASE_APPROACH}
