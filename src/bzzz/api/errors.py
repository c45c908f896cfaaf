"""Every error as the API writes it."""

from typing import Any

from bzzz import BadFile, BzzzError

_CODES = {
    403: "not_your_seat not_host not_at_table not_local no_hints other_site unknown_host",
    404: "no_table no_seat no_ruleset not_found",
    405: "wrong_method",
    408: "too_slow",
    409: "old_prompt not_started started not_over table_full seat_moved seat_taken link_used cannot_undo not_away "
    "not_your_turn table_damaged no_network too_many_changes too_early chat_full already_seated "
    "needs_agreement paused ended vote_open cannot_ask seat_freed too_few_seats plays_on",
    413: "too_large",
    429: "too_many_requests too_many_tables too_many_sockets too_many_messages",
    500: "server_fault",
    503: "database_away database_damaged disk_full worker_failed",
}
# Any other error is in what was sent: 422.
STATUSES = {code: status for status, codes in _CODES.items() for code in codes.split()}


def error_json(error: BzzzError, language: str) -> dict[str, Any]:
    written = {"code": error.code, "message": error.say(language), "phrase": error.phrase.to_json()}
    faults = {"faults": [fault.to_json() for fault in error.faults]} if isinstance(error, BadFile) else {}
    return {"error": written | faults}
