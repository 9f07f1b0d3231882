#Requires -Version 5.1
# Turns autostart off. Your data stays.
& (Join-Path $PSScriptRoot 'service.ps1') uninstall @args
exit $LASTEXITCODE
