"""`python -m fuzz`."""

import argparse
import sys
from math import ceil
from pathlib import Path

from fuzz.running import fuzz
from fuzz.targets import TARGETS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m fuzz", description="Gives the parsers damaged input.")
    parser.add_argument("--target", action="append", choices=TARGETS, help="only this one; may be repeated")
    parser.add_argument("--seed", type=int, default=1, help="fixes the inputs (default 1)")
    parser.add_argument("--inputs", type=int, default=3000, help="for each quick parser (default 3000)")
    parser.add_argument("--keep", type=Path, default=Path("build/fuzz"), help="where failing inputs go")
    arguments = parser.parse_args()
    tried = faults = 0
    for name in arguments.target or TARGETS:
        outcome = fuzz(TARGETS[name], arguments.seed, ceil(arguments.inputs * TARGETS[name].share))
        counts = ", ".join(f"{outcome.counts[one]:,} {one}" for one in ("read", "refused", "failed"))
        print(f"{name}: {counts} ({outcome.cpu_seconds:.0f} s of CPU)", flush=True)
        for number, (fault, data) in enumerate(outcome.faults.items(), 1):
            arguments.keep.mkdir(parents=True, exist_ok=True)
            (path := arguments.keep / f"{name}-{arguments.seed}-{number}").write_bytes(data)
            print(f"  {fault}: {path}", flush=True)
        tried, faults = tried + outcome.counts.total(), faults + len(outcome.faults)
    print(f"{tried:,} inputs, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
