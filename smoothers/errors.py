"""The one error that users can fix."""


class InputError(ValueError):
    """Its message gives the cause, the value and what would work."""
