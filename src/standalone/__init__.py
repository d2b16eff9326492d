"""The entry point of the wheel, which hands over to the launcher script beside it."""

import os
import signal
import sys


def main():
    # Python ignores these signals, and a program that it starts would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    launcher = os.path.join(os.path.dirname(__file__), "bin", "rocm-audit")
    os.execv(launcher, [launcher, *sys.argv[1:]])
