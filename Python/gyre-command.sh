#!/bin/sh
# The command gyre of an installed tree. ParaView's Python brings the readers and the rendering.
PYTHONPATH=$(dirname "$(readlink -f "$0")")/../lib/gyre-python${PYTHONPATH:+:$PYTHONPATH}
export PYTHONPATH
exec pvpython --force-offscreen-rendering -m gyre "$@"
