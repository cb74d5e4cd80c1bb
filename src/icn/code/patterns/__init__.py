"""Search files for the patterns of `forbid` and `require`, with ast-grep, in bounded time."""
