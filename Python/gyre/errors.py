"""What a filter raises and warns of."""


class GyreError(Exception):
    """A filter could not do its work. The message names the cause and the way out."""


class GyreWarning(UserWarning):
    """A filter did its work, but the result may not be what was meant."""
