"""The errors that bad input raises."""


class InputError(ValueError):
    """Something a user gave us is wrong. The message is one line that names the cause."""


class UnreadableMoveError(InputError):
    """The text is not a move at all."""


class IllegalMoveError(InputError):
    """The text is a move, but not one that the equipment allows now."""


class AmbiguousMoveError(InputError):
    """The text fits several legal moves."""
