- id: icn-check
  name: ICN check
  description: Stop a commit that changes the code under a rule without verifying the rule.
  entry: icn check
  args: [--fail-on, high]
  language: python
  pass_filenames: false
  always_run: true
  require_serial: true
