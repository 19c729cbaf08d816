"""Where pages come from. A source gathers facts and leaves every decision to the policy."""
