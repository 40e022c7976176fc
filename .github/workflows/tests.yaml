name: tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, python: "3.11", make: make, targets: lint test }
          - { system: ubuntu-24.04, python: "3.15", make: make, targets: test }
          - { system: macos-latest, python: "3.13", make: make, targets: test }
          - { system: windows-latest, python: "3.13", make: .\make, targets: test }
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Install a screen for the tests that open a real window
        if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq xvfb xdotool
      - run: ${{ matrix.make }} ${{ matrix.targets }}
