from collections.abc import Mapping


class UserError(Exception):
    """A mistake that the user can put right. Its message is shown as it is, and never with a traceback."""

    status, code = 400, "refused"
    headers: Mapping[str, str] = {}
    """How it is answered over HTTP."""
