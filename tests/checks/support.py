"""What the checks' tests share."""

import os
from unittest.mock import patch


def codes(verdict):
    return [notice.code for notice in verdict.notices]


def notices(verdict, code):
    return [notice for notice in verdict.notices if notice.code == code]


def recalled(verdict):
    return [hit.id for hit in verdict.recalled]


def commit_on(project, day, files, message="Change files"):
    for name, content in files.items():
        project.write(name, content)
    stamp = f"{day}T12:00:00Z"
    with patch.dict(os.environ, GIT_AUTHOR_DATE=stamp, GIT_COMMITTER_DATE=stamp):
        return project.commit(message)
