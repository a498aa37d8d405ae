"""The `motes` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Carries out the process's command line, and returns its exit status."""
    # Python's own handler only leaves a note, which nothing would read until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["motes", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
