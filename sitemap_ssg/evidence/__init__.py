"""Where true dates come from, beyond what a page declares: git history and the state file."""
