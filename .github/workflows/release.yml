name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  download:
    strategy:
      fail-fast: false
      matrix:
        # An older Linux makes a download that runs on more systems.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked --no-default-features --features cli --test headless
      - run: .ci/release
      - uses: actions/upload-artifact@v4
        with:
          name: adjutant-${{ matrix.os }}
          path: |
            target/release/adjutant-*.tar.gz
            target/release/adjutant-*.zip
          if-no-files-found: error
