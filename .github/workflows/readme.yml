# The README's commands, as a new user types them. `smoke` stands in for `quick`.
name: README

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  commands:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, shell: bash, python: python3, activate: . .venv/bin/activate }
          - { system: macos-latest, shell: bash, python: python3, activate: . .venv/bin/activate }
          - { system: windows-latest, shell: cmd, python: py, activate: call .venv\Scripts\activate }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: ${{ matrix.shell }}
    # One line a step, since cmd reports only its last line's failure.
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: ${{ matrix.python }} -m venv .venv
      - if: runner.os == 'Linux'
        run: ${{ matrix.activate }} && pip install torch --index-url https://download.pytorch.org/whl/cpu
      - run: ${{ matrix.activate }} && pip install .
      - run: ${{ matrix.activate }} && azrun study smoke
      - run: ${{ matrix.activate }} && azrun variants new fast-pawns --extends torpedo
      - run: ${{ matrix.activate }} && azrun variants check fast-pawns.toml
      - run: ${{ matrix.activate }} && azrun study smoke --variants fast-pawns.toml --out runs/fast-pawns
      - name: azrun serve
        shell: bash
        run: |
          PATH=.venv/bin:.venv/Scripts:$PATH
          azrun serve runs/fast-pawns --port 8765 &
          curl --fail --silent --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:8765/
          kill $!
