# yaml-language-server: $schema=./policy.schema.json
# Copy this to policy.yaml in Gatehouse's home folder. Changes apply without a restart.
# docs/reference/settings.md describes every section.

# read-only, ask (before every change), standard (before risky ones) or unrestricted.
mode: standard

# Relative paths in tool calls start at the first workspace.
workspaces:
  - path: ~/Projects
    access: write # or read
    confine: true # false: commands run outside the sandbox, unasked
    deny: ['**/private/**'] # on top of the built-in secret patterns
    allow: ['demo/.env'] # exceptions to them
  - path: ~/Documents/Notes
    access: read

# Other local MCP servers, served as <name>__<tool>.
# servers:
#   memory: { command: mcp-server-memory, args: [] }
