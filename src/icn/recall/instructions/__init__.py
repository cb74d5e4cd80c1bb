"""What rule files name, and whether the repository has it or had it."""
