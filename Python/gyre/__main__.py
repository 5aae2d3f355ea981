"""`python -m gyre` is the command `gyre`."""

import sys

from gyre.command.launch import main

sys.exit(main())
