"""The `wavelift` command. It is the Rust one, called in this process."""

import signal
import sys

from wavelift import _native


def main() -> int:
    # Python's own handler would act only once the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Without -P, a folder named `wavelift` beside a golden file would be imported.
    return _native.command(["wavelift", *sys.argv[1:]], [sys.executable, "-P", "-m", "wavelift"])


if __name__ == "__main__":
    sys.exit(main())
