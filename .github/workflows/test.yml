name: test

on:
  push:
    branches: ["**"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # Ubuntu has Chromium only as a snap. The runner comes with Chrome.
      AGENTCO_TEST_BROWSER: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Allow the user namespaces that the sandbox needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make test

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: brew install caddy fish git-crypt git-lfs gnu-sed
      - name: Use the sed that the tests' scripts are written for
        run: echo "$(brew --prefix gnu-sed)/libexec/gnubin" >> "$GITHUB_PATH"
      - run: build/install-agent-clis.sh
      - run: make build
      # Build tags leave out the tests that need Linux.
      - run: go test -trimpath -count=1 -timeout 30m -parallel 3 ./...
        env:
          AGENTCO_TEST_BINARY: ${{ github.workspace }}/build/bin/agentco
          CGO_ENABLED: 0
          # The usual folder is behind a link, and so long that a socket's path does not fit below it.
          TMPDIR: /private/tmp

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    steps:
      - name: Keep the line endings of the tests' files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # Not in Git's bash, which would put Unix tools on the PATH that users lack.
      - run: go test -count=1 -timeout 30m ./tests/windows @(Get-Content tests/windows/packages.txt | Where-Object { $_ -match '^[^#]' })
        shell: pwsh
