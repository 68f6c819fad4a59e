- id: holdsup
  name: holdsup
  description: Run the policy and the project's checks on what is staged.
  entry: holdsup gate --staged
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
