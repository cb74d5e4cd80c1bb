name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Lint, types, layers, and every test, with Chromium, Firefox, Neovim and the real agent clients.
  full:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm
      options: --privileged # the client tests make a network namespace, to stay offline
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: bash .ci/run

  # What a user with only Python and git can run.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[test]"
      - run: env -u CI python -m pytest -n auto # so that the browser and client tests may skip
        shell: bash
