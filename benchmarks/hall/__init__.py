"""A full hall on one referee and its console. Run it with `python -m benchmarks.hall`."""
