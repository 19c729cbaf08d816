"""What the user is told when git gives no answer."""

import shlex
from pathlib import Path

from sitemap_ssg.evidence.git.repository import GitError, GitMissingError
from sitemap_ssg.inputs import Inputs
from sitemap_ssg.model.history import NO_GIT


def report_failure(error: GitError, tree: Path, inputs: Inputs) -> str:
    """Log that git would not answer for a work tree, and return the message."""
    if isinstance(error, GitMissingError):
        inputs.lacks_git = True
        inputs.log.note(NO_GIT)
        return NO_GIT
    message = f"git gave no dates ({error})"
    if "dubious ownership" in str(error):
        command = f"git config --global --add safe.directory {shlex.quote(tree.as_posix())}"
        message += f"; if you trust that repository, run: {command}"
    if "bad revision" in str(error):  # Before the first commit, there are no dates to lose.
        inputs.log.note(message)
    else:
        inputs.log.warn(message)
    return message
