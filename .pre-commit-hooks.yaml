- id: recall-ledger
  name: Check plans and decisions against the project's memory
  entry: recall-ledger check --changed HEAD
  language: python
  # The ledger knows which files are plans and decisions, and the settings can add to them.
  pass_filenames: false
  always_run: true
