"""What the log must never show."""

import json
import logging

from referee.service.auth.tokens import Tokens
from referee.service.hosting.json_log import JsonFormatter


def test_no_kind_of_token_is_logged():
    for kind in ("seat", "judge", "player", "staff", "ticket", "sign-up"):
        token = Tokens(b"secret", "").mint(kind, "ab12", "1_0f")
        line = JsonFormatter().format(logging.makeLogRecord({"msg": f"No {token} here", "levelname": "INFO"}))
        assert json.loads(line)["message"] == "No *** here"
