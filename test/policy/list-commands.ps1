# Reads a JSON list of scripts, and prints the commands that PowerShell's own parser finds in each.
# Nothing in them is run. A word that only a running shell could tell is null.
using namespace System.Management.Automation.Language

function Get-Words($element) {
  if ($element -is [ArrayLiteralAst]) { $element.Elements | ForEach-Object { Get-Words $_ } }
  elseif ($element -is [StringConstantExpressionAst]) { $element.Value }
  elseif ($element -is [ConstantExpressionAst]) { $element.Extent.Text }
  elseif ($element -is [CommandParameterAst] -and -not $element.Argument) { "-$($element.ParameterName)" }
  else { $null }
}

$parsed = foreach ($script in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
  $errors = $null
  $tree = [Parser]::ParseInput($script, [ref] $null, [ref] $errors)
  $commands = $tree.FindAll({ $args[0] -is [CommandAst] }, $true) | ForEach-Object {
    @{ words = @($_.CommandElements | ForEach-Object { Get-Words $_ }) }
  }
  @{ errors = @($errors | ForEach-Object Message); commands = @($commands) }
}
ConvertTo-Json @($parsed) -Depth 5 -EscapeHandling EscapeNonAscii
