"""What every game must do, as tests that its own package runs with pytest. These two names are public."""

from referee_replay.conformance.local_match import LocalMatch
from referee_replay.conformance.suite import Conformance

__all__ = ["Conformance", "LocalMatch"]
