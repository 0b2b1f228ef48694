"""Says why Redis failed, and what an operator can do about it."""

from redis import exceptions

# By the code with which Redis's error begins.
_REFUSALS = {
    "OOM": "its memory is full. Raise maxmemory, or archive old matches",
    "MISCONF": "it can't write to its disk. Make room there, or mend it",
    "READONLY": "it is a read-only replica. Name the primary",
    "MASTERDOWN": "it is a replica that has lost its primary. Name the primary",
    "NOREPLICAS": "it has fewer replicas than its min-replicas-to-write. Bring them back",
    "NOPERM": "the user lacks a permission. It needs ~referee:* &referee:* +@all -@dangerous",
    "NOAUTH": "it needs a password. Put the user and password in the URL",
    "WRONGPASS": "the user or password is wrong. Correct the URL",
    "LOADING": "it is still loading its data. Wait",
    "BUSY": "another client's script is holding it up. Wait, or run SCRIPT KILL",
    "CLUSTERDOWN": "its cluster is down. Bring back the missing nodes",
}
_LOST = (exceptions.ConnectionError, exceptions.TimeoutError, OSError)


def trouble(name: str, error: Exception, patience_seconds: int) -> str:
    """A whole sentence about the Redis at `name`."""
    if refusal := known_refusal(error):
        return f"Redis at {name} refuses: {refusal}"
    if isinstance(error, exceptions.ResponseError):
        return f"Redis at {name} refuses: {error}"
    is_lost = isinstance(error, _LOST) and not isinstance(error, exceptions.MaxClientsReachedError)
    why = str(error) or f"no answer in {patience_seconds} s"
    return f"Redis at {name} can't be {'reached' if is_lost else 'used'}: {why}"


def known_refusal(error: Exception) -> str:
    """Empty if it is no refusal that we know."""
    code = getattr(error, "status_code", None) or ""
    if isinstance(error, exceptions.AuthenticationError) and code not in _REFUSALS:
        code = "WRONGPASS"
    # Within a script, some versions give a missing permission no code of its own.
    if "ACL failure" in str(error) or "user executing the script can't" in str(error):
        code = "NOPERM"
    if code not in _REFUSALS:
        return ""
    said = str(error).removeprefix(f"{code} ").partition(" script: ")[0].rstrip(".")
    return f"{_REFUSALS[code]}. ({code} {said})"
