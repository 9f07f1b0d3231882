#Requires -Version 5.1
# Starts Gatehouse now, and whenever you log in.
& (Join-Path $PSScriptRoot 'service.ps1') install @args
exit $LASTEXITCODE
