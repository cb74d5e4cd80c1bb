"""`icn check`: judge a change against the knowledge, and report it to a person, a pull request or a scanner."""
