"""Plan a run's files, write all of them or none, and report. No other tool's file is lost."""
