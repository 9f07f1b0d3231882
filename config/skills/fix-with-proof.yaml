description: Show that a test fails, apply a patch, and show that it and the whole suite then pass.
triggers:
  - fix failing test
  - reproduce and fix
  - prove the fix
parameters:
  failing_test: null
  patch: null
  workdir: .
  test: npm test
plan:
  goal: 'Make this pass: {{failing_test}}'
  steps:
    - id: reproduce
      tool: exec_command
      arguments: { cmd: '{{failing_test}}', workdir: '{{workdir}}' }
      check: { exit_code: 1 }
    - id: fix
      tool: apply_patch
      arguments: { patch: '{{patch}}', workdir: '{{workdir}}' }
      check: { cmd: '{{failing_test}}', workdir: '{{workdir}}' }
  criteria:
    - { cmd: '{{test}}', workdir: '{{workdir}}' }
