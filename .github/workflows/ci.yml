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
        os: [ubuntu-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm run demo
      - run: npm test
      - run: npm run test:package
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends siril && npm run test:siril
        if: runner.os == 'Linux'
      - run: npm run test:windows
        if: runner.os == 'Windows'
