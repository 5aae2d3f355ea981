"""What ParaView's GUI runs when `gyre gui` starts it."""

import os

exec(os.environ.pop("GYRE_GUI_SCRIPT"), {})
