"""The `podium` command of an installed package."""

import os
import signal
import sys

from podium._benchmark import PROGRAM


def main() -> None:
    """Becomes the program, which then runs .py files in this interpreter."""
    os.environ.setdefault("PODIUM_PYTHON", sys.executable)
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["podium", *sys.argv[1:]])


if __name__ == "__main__":
    main()
