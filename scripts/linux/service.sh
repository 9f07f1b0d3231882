#!/bin/sh
# Runs "gatehouse service", for the install and uninstall scripts of Linux and macOS.
set -eu

main="$(dirname -- "$0")/../../dist/main.js"
if ! command -v node >/dev/null; then
  echo 'Node.js was not found. Install it from https://nodejs.org, then run this again.' >&2
  exit 1
fi
if [ ! -f "$main" ]; then
  echo 'Gatehouse is not built. Run "pnpm build" in its folder, then run this again.' >&2
  exit 1
fi
exec node -- "$main" service "$@"
