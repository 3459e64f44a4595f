#!/bin/sh
# install-linter.sh VERSION DIR puts golangci-lint in DIR/bin. Building it takes
# minutes, so conda-forge's build is used where there is micromamba.
set -eu

if command -v micromamba >/dev/null &&
	micromamba create --quiet --yes --prefix "$2" --override-channels --channel conda-forge "golangci-lint=$1"; then
	exit 0
fi
CGO_ENABLED=0 GOBIN="$2/bin" nice go install -trimpath -ldflags '-s -w' "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$1"
