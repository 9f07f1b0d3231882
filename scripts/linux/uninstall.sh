#!/bin/sh
# Turns autostart off. Your data stays.
exec sh -- "$(dirname -- "$0")/service.sh" uninstall "$@"
