name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      CARGO_TARGET_DIR: target
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
      - name: All checks, with a real window
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Tests
        if: runner.os != 'Linux'
        run: cargo test --locked
