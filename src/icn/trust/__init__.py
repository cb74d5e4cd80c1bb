"""The trust of each anchor in each checkout: the cascade's verdicts, kept current and never raised unasked."""
