"""Runs the service: its server, workers, TLS, health, metrics and logging."""
