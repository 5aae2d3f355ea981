#!/usr/bin/env bash
# Runs a test's command, or skips it without a GPU. ParaView would take a second for each test to find that out.

if ! nvidia-smi --list-gpus >/dev/null 2>&1; then
  echo "Skipped: no NVIDIA GPU"
  exit 77
fi
exec "$@"
