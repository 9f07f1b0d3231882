description: Run the tests, and commit the named paths only if they pass.
triggers:
  - test, then commit
  - commit if the tests pass
parameters:
  message: null
  paths: null
  workdir: .
  test: npm test
plan:
  goal: 'Test, then commit: {{message}}'
  steps:
    - id: test
      tool: exec_command
      arguments: { cmd: '{{test}}', workdir: '{{workdir}}' }
      check: { exit_code: 0 }
    - id: commit
      tool: git_change
      arguments: { op: commit, workdir: '{{workdir}}', paths: '{{paths}}', message: '{{message}}' }
      check: { contains: 'commit=' }
