#Requires -Version 5.1
# Starts Gatehouse now, and whenever you sign in.
& (Join-Path $PSScriptRoot 'service.ps1') install @args
exit $LASTEXITCODE
