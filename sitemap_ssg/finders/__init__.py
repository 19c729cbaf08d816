"""The ways to find pages. A finder gathers facts and leaves every decision to the policy."""
