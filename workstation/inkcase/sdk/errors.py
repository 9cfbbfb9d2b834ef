"""Expected failures. The message is one line for the user: the cause, and the remedy if there is one."""


class InkcaseError(Exception):
    """Something the user can understand and usually put right."""


class Unsuitable(InkcaseError):
    """An analyzer declines its input. This is an answer, not a fault."""


class Cancelled(BaseException):
    """The user stopped the job. Like KeyboardInterrupt, it passes through handlers for failures."""
