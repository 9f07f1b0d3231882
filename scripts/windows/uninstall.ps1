#Requires -Version 5.1
# Stops Gatehouse starting at sign-in. Your data stays.
& (Join-Path $PSScriptRoot 'service.ps1') uninstall @args
exit $LASTEXITCODE
