"""What `./gyre run` and `./gyre gui` hand to pvpython."""

import sys

from gyre_run.cli import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
