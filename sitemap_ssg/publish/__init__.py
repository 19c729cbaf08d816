"""Plan a run's files, commit them whole or not at all, and report. No one else's file is lost."""
