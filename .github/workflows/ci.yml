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
          python-version-file: .python-version
      - uses: actions/setup-node@v6 # for the clients
        with:
          node-version: "26"
      - uses: mamba-org/setup-micromamba@v2 # for the other Pythons
        with:
          init-shell: none
      - name: Tests, linters and the real components, with the container image among them
        run: sudo env "PATH=$PATH" bash .ci/run

  newer-python:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: python -m pip install --editable '.[dev]'
      - run: python -m pytest --numprocesses=auto
