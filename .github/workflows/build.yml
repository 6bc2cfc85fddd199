name: build

on: [push, pull_request]

permissions:
  contents: read

# The make targets install whatever else they need.
jobs:
  test:
    runs-on: ubuntu-latest
    container: postgres:${{ matrix.postgres }}-bookworm
    strategy:
      fail-fast: false
      matrix:
        postgres: [15, 16, 17, 18]
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes make
      - run: make test COPT=-Werror

  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test-drivers, test-packages]
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates git make
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: make ${{ matrix.target }}

  upgrade:
    runs-on: ubuntu-latest
    container: postgres:18-bookworm
    env:
      OLD_PG_CONFIG: /usr/lib/postgresql/15/bin/pg_config
      NEW_PG_CONFIG: /usr/lib/postgresql/18/bin/pg_config
    steps:
      - run: >-
          apt-get update && apt-get install --yes ca-certificates git make
          postgresql-15 postgresql-server-dev-15 postgresql-server-dev-18
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: make test-upgrade
