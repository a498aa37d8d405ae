"""The package's exceptions and warnings."""


class Error(Exception):
    """Any error of Motes."""


class InputError(Error, ValueError):
    """A scene, an array, a file or an argument is wrong. Nothing has changed."""


class RunError(Error, RuntimeError):
    """The input was sound, but a body blew up, memory ran short, a device failed or a file could not be written."""


class SceneWarning(UserWarning):
    """Something is allowed, but probably not meant."""


class AccuracyWarning(UserWarning):
    """The result is probably wrong."""
