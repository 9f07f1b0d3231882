#!/bin/sh
# Stops Gatehouse starting at sign-in. Your data stays.
exec sh -- "$(dirname -- "$0")/service.sh" uninstall "$@"
