"""Knowledge that reaches an agent unasked, through its client's hooks."""
