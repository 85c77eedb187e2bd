name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, script: .ci/run }
          - { system: macos-15, script: script/test }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/gpuimg-development
          key: ${{ matrix.system }}-${{ github.sha }}
          restore-keys: ${{ matrix.system }}-
      - run: ${{ matrix.script }}

  # One target covers both Arm and 32 bits. Only Debian's own sources have its packages.
  arm:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: script/cross armhf --brief

  package:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: script/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
