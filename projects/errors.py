class UserError(Exception):
    """A mistake that the user can put right. Its message is shown as it is, and never with a traceback."""
