"""Keep the verdict of every `forbid` and `require` true of the working tree."""
