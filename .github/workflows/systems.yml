# The README's test command and the built program, on real Linux, Windows and macOS machines.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: The README's test command
        if: runner.os != 'Windows'
        run: python3 -m venv .venv && .venv/bin/pip install -q -e ".[dev]" && .venv/bin/pytest -n auto
      - name: The README's test command for Windows
        if: runner.os == 'Windows'
        shell: cmd
        run: py -m venv .venv && .venv\Scripts\pip install -q -e ".[dev]" && .venv\Scripts\pytest -n auto

  program:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build the program
        run: python deploy/build_program.py
      - name: Play with it
        run: bash .ci/try-program dist/pitchnet
      - uses: actions/upload-artifact@v4
        with:
          name: pitchnet-${{ runner.os }}-${{ runner.arch }}
          path: dist/
          if-no-files-found: error
