name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

env:
  VERSION: ${{ github.ref_name }}
  HOMEPAGE: ${{ github.server_url }}/${{ github.repository }}
  DOWNLOAD_URL: ${{ github.server_url }}/${{ github.repository }}/releases/download/${{ github.ref_name }}
  DEBFULLNAME: ${{ vars.DEBFULLNAME }}
  DEBEMAIL: ${{ vars.DEBEMAIL }}

jobs:
  # The window needs cgo, so each kind of processor builds its own.
  linux:
    strategy:
      matrix:
        include:
          - runner: ubuntu-24.04
            files: build/dist/agentco*
          # The manifests have the checksums of the first runner's archives, so this one adds only what has the window.
          - runner: ubuntu-24.04-arm
            files: |
              build/dist/agentco_*_arm64.deb
              build/dist/agentco_*_linux_arm64.tar.gz
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    container:
      # A package needs libraries as new as its builder's, so it is built on Debian 12.
      image: buildpack-deps:bookworm
      # The tests install it in namespaces of their own.
      options: --privileged --init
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
      - name: Trust the checkout, which belongs to the runner's user
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Allow the user namespaces that the sandbox needs
        run: echo 0 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns
      - run: make test-install
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: ${{ matrix.files }}
          if-no-files-found: error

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
      - run: npm --prefix frontend ci
      - run: build/darwin/app.sh
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: build/dist/agentco_*
          if-no-files-found: error

  draft:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum agentco_* >SHA256SUMS
      - run: gh release create "$VERSION" --draft --verify-tag --generate-notes agentco_* agentco.rb agentco.json SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
