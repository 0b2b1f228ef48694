"""What a referee tells Prometheus. The names are public: docs/operators.md lists them."""

import time

import psutil
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

REGISTRY = CollectorRegistry()
_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

calls = Counter("referee_calls", "Calls that have ended.", ["rpc", "status"], registry=REGISTRY)
call_seconds = Histogram(
    "referee_call_seconds", "Time to answer a unary call.", ["rpc"], buckets=_SECONDS, registry=REGISTRY
)
_action_seconds = Histogram(
    "referee_action_seconds",
    "Time to decide and store an action. A retry counts as repeated.",
    ["verdict"],
    buckets=_SECONDS,
    registry=REGISTRY,
)
accepted_seconds = _action_seconds.labels("accepted")
refused_seconds = _action_seconds.labels("refused")
repeated_seconds = _action_seconds.labels("repeated")
chore_failures = Counter(
    "referee_chore_failures", "Background chores that failed and were begun again.", registry=REGISTRY
)
clock_faults = Counter(
    "referee_clock_faults", "Clocks that jumped, or that disagreed.", ["kind"], registry=REGISTRY
)


def _gauge(name: str, meaning: str) -> Gauge:
    """With several workers, the sum over those alive."""
    return Gauge(f"referee_{name}", meaning, registry=REGISTRY, multiprocess_mode="livesum")


_healthy_workers = _gauge("healthy_workers", "Workers whose Redis takes writes.")
_open_calls = _gauge("open_calls", "Calls under way, streams included.")
_logs_in_memory = _gauge("logs_in_memory", "Matches and tournaments in memory.")
_memory_bytes = _gauge("memory_bytes", "The workers' resident memory.")
_cpu_seconds = Counter("referee_cpu_seconds", "The workers' CPU time.", registry=REGISTRY)


class Vitals:
    """The figures that are sampled, so that they cost a call nothing."""

    def __init__(self) -> None:
        self._process = psutil.Process()
        self._cpu_counted = 0.0

    def sample(self, is_healthy: bool, open_calls: int, logs_in_memory: int) -> None:
        _healthy_workers.set(is_healthy)
        _open_calls.set(open_calls)
        _logs_in_memory.set(logs_in_memory)
        _memory_bytes.set(self._process.memory_info().rss)
        cpu = time.process_time()
        _cpu_seconds.inc(cpu - self._cpu_counted)
        self._cpu_counted = cpu
