"""From the facts of all files to edges. Every lookup is noted, so that an edit resolves only its readers again."""
