"""Plays matches and tournaments on a release's server. It imports only the SDK and `referee.v1`."""
