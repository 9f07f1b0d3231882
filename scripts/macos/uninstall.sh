#!/bin/sh
# Turns autostart off. Your data stays.
exec sh -- "$(dirname -- "$0")/../linux/service.sh" uninstall "$@"
