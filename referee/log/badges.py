"""What ties a token to the record that gave it.

Numbers and derived ids come round again when a restore or a failover loses records. A salt never does.
"""

from hashlib import sha256

from referee.log.chain import Linked

# Releases up to 1.4 wrote salts this long, and gave out tokens without a badge.
_EARLIER_SALT_BYTES = 16


def badge_of(record: Linked) -> str:
    """Empty for a record of an earlier release, so that its tokens still work."""
    salt = record.link.salt
    return sha256(salt).hexdigest()[:10] if len(salt) > _EARLIER_SALT_BYTES else ""
