#!/bin/sh
# Starts Gatehouse now, and whenever you log in.
exec sh -- "$(dirname -- "$0")/service.sh" install "$@"
