#Requires -Version 5.1
# Runs "gatehouse service", for install.ps1 and uninstall.ps1.
$main = Join-Path $PSScriptRoot '../../dist/main.js'
$node = Get-Command node -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
if (-not $node) {
    [Console]::Error.WriteLine('Node.js was not found. Install it from https://nodejs.org, then run this again.')
    exit 1
}
if (-not (Test-Path -LiteralPath $main)) {
    [Console]::Error.WriteLine('Gatehouse is not built. Run "pnpm build" in its folder, then run this again.')
    exit 1
}
& $node.Path $main service @args
exit $LASTEXITCODE
