name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0 # the upgrade is tested on homes that the released commit makes
      - uses: actions/setup-python@v6
        with:
          # The last one runs the tests. The first is the oldest that a remote host may have.
          python-version: |
            3.8
            3.11
      - name: Tests, linters and the real components, with the container image among them
        run: sudo env "PATH=$PATH" CI=true bash .ci/run

  newer-python:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install --editable '.[dev]'
      - run: python -m pytest
