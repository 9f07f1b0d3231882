#!/bin/sh
# Starts Gatehouse now, and whenever you sign in.
exec sh -- "$(dirname -- "$0")/../linux/service.sh" install "$@"
