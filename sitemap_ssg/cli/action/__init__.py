"""What the GitHub Action in action.yml runs after a build and after a deploy."""
