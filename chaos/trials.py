"""The trials of a whole run."""

from collections.abc import Sequence
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from chaos import faults
from chaos.checks import Breach
from chaos.faults import Fault
from chaos.fleets import Layout


class Trial(NamedTuple):
    name: str
    layout: Layout
    wait_replicas: int
    # At least so many accepted actions, with the faults spread evenly among them.
    actions: int
    # The two series run side by side, so a referee's fault often falls within one of Redis's.
    redis_faults: Sequence[Fault]
    referee_faults: Sequence[Fault]
    # A control is a set-up that does go wrong: it passes only if the checks find each of these.
    must_find: Sequence[Breach] = ()
    # The commit whose processes it starts on, and whether today's replace them.
    release: str = ""
    is_upgraded: bool = False
    referees: int = 3
    # How many single matches, and how many tournaments, are kept going.
    tables: int = 20
    events: int = 4
    long_share: float = 0.1

    @property
    def faults(self) -> int:
        return len(self.redis_faults) + len(self.referee_faults) + self.referees * self.is_upgraded

    def scaled(self, share: float) -> "Trial":
        """With that share of the actions and faults: the first of each series. A control keeps all."""

        def resized(series: Sequence[Fault]) -> list[Fault]:
            return list(islice(cycle(series), ceil(share * len(series))))

        if self.must_find:
            return self._replace(actions=round(share * self.actions))
        return self._replace(
            actions=round(share * self.actions),
            redis_faults=resized(self.redis_faults),
            referee_faults=resized(self.referee_faults),
        )


RELEASE_1_0 = "8bcbc6c"
_ON_REFEREES = (*faults.ON_REFEREES, *faults.ON_CLOCKS)
_LOSS = (Breach.LOST_RECEIPT, Breach.LOST_SIGHTING)

# The longest first, so that those which run side by side end together.
TRIALS = (
    Trial(
        "single",
        Layout("single", has_wrong_clocks=True),
        0,
        90_000,
        6 * (*faults.ON_REDIS_CLOCK, *faults.ON_ANY_REDIS),
        6 * _ON_REFEREES,
    ),
    Trial(
        "cluster",
        Layout("cluster", replicas=1, failover_ms=2_500),
        1,
        40_000,
        2 * (faults.move_slot, *faults.ON_REPLICATED_REDIS),
        5 * _ON_REFEREES,
    ),
    Trial(
        "sentinel",
        Layout("sentinel", replicas=1, failover_ms=1_500),
        1,
        45_000,
        2 * (faults.kill_sentinel, *faults.ON_REPLICATED_REDIS),
        5 * _ON_REFEREES,
    ),
    Trial(
        "upgrade",
        Layout("single"),
        0,
        60_000,
        4 * faults.ON_ANY_REDIS,
        7 * faults.ON_REFEREES,
        release=RELEASE_1_0,
        is_upgraded=True,
    ),
    # With a replica to spare, play goes on while a node is down. Only crashes are promised to lose nothing.
    Trial(
        "spare",
        Layout("sentinel", replicas=2, failover_ms=5_000),
        1,
        15_000,
        3 * (faults.kill_primary_until_replaced, faults.kill_replica),
        2 * _ON_REFEREES,
    ),
    Trial(
        "no-disk",
        Layout("single", is_persistent=False),
        0,
        2_000,
        [faults.kill_primary],
        [],
        (*_LOSS, Breach.REQUEST, Breach.BUNDLE, Breach.ORPHAN),
    ),
    Trial(
        "no-wait", Layout("sentinel", replicas=1), 0, 2_000, [faults.cut_primary_from_its_peers], [], _LOSS
    ),
    # Release 1.0 believed its machine's clock.
    Trial(
        "old-clock",
        Layout("single"),
        0,
        2_000,
        [],
        3 * [faults.clock_jumps_ahead],
        [Breach.EARLY],
        RELEASE_1_0,
    ),
)
