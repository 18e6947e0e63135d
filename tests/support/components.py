"""What an integration test does when a real component is not there."""

import os

import pytest


def missing(reason):
    """CI installs everything, so there a skip would hide a broken installation."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
