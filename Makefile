# docs/development.md describes these targets.

GOLANGCI_VERSION := 2.12.2
ACTIONLINT_VERSION := 1.7.12
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/agentco
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/bin/golangci-lint
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint

# Together these save a fifth of the compiler's time. No binary here keeps its debug information.
export GOFLAGS += -gcflags=all=-dwarf=false
export GOGC ?= 300

DESKTOP_TAGS := desktop,production,webkit2_41
GO_BUILD := go build -trimpath -ldflags '-s -w$(if $(STAMP), -X github.com/agentco/agentco/app/version.stamped=$(STAMP))'
NPM := npm --prefix frontend --silent
NODE_MODULES := frontend/node_modules/.package-lock.json

ifeq ($(shell uname -s),Darwin)
DESKTOP_ENV := CGO_LDFLAGS='-framework UniformTypeIdentifiers'
endif

# Wine runs the Windows build only on the same processor.
ifeq ($(shell uname -sm),Linux x86_64)
WINE_TESTS := test-windows-short
endif

.PHONY: build headless desktop run dev generate format test test-all test-quick cover check tools lint lint-go lint-page lint-workflows \
	fresh test-go test-raced test-shipped chaos night test-page test-browser cross windows test-windows test-windows-short package test-install bench clean

build: headless desktop

headless:
	CGO_ENABLED=0 $(GO_BUILD) -o build/bin/agentco .

desktop:
	@build/install-packages.sh window
	CGO_ENABLED=1 $(DESKTOP_ENV) $(GO_BUILD) -tags $(DESKTOP_TAGS) -o build/bin/agentco-desktop .

run: headless
	@MAKE='$(MAKE)' build/run.sh

dev: headless $(NODE_MODULES)
	build/dev.sh

generate: $(NODE_MODULES)
	build/generate.sh

format: $(NODE_MODULES) $(GOLANGCI)
	$(GOLANGCI) fmt
	$(NPM) run format

# What needs only Go compiles on the cores that the downloads leave idle.
test:
	@$(MAKE) --no-print-directory -j4 tools $(NODE_MODULES) $(GOLANGCI) $(ACTIONLINT) headless cross
	@$(MAKE) --no-print-directory check

test-all:
	@$(MAKE) --no-print-directory test ALL=1

check: lint fresh build test-page test-go test-browser $(WINE_TESTS)

tools:
	@build/install-packages.sh base window package test $(if $(WINE_TESTS),wine)
	build/install-agent-clis.sh

lint: lint-workflows lint-page lint-go

# The flags keep the result the same whether or not shellcheck and pyflakes are installed.
lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT) -shellcheck= -pyflakes= .github/workflows/*.yml

# -trimpath lets the linter reuse the packages that "make build" compiles.
# The second run sees the files that the desktop tags leave out.
# Each checkout has a cache of its own, since the findings in it name their files by full path.
lint-go: export GOFLAGS += -trimpath
lint-go: export GOLANGCI_LINT_CACHE := $(CURDIR)/build/bin/lint-cache
lint-go: $(GOLANGCI)
	$(GOLANGCI) run --build-tags $(DESKTOP_TAGS),record,installed
	$(GOLANGCI) run ./app/desktop

lint-page: $(NODE_MODULES)
	$(NPM) run lint
	$(NPM) run typecheck

fresh: $(NODE_MODULES)
	build/generate.sh --check

# SQLite is C that was translated to Go, and many times slower under the race
# detector, so that code alone is left uninstrumented. Its driver is not: the linker
# could take its copy of sync.Map for all, and the detector then reports false races.
# The linter has done go vet's job.
GO_TEST := go test -vet=off -count=1 -timeout 15m -parallel 3
UNIT = $$(go list ./... | grep -v /tests/)
RACED := tests/recovery tests/runs tests/company tests/approvals tests/chaos
ifdef ALL
RACED_UNIT := .
else
# The race detector is kept for the packages whose goroutines share the most.
RACED_UNIT := /app/api|/app/engine|/connectors/jsonrpc|/db/sqlite|/worker
LONG_GO := -skip '^($(shell grep '^Test' tests/long.txt | paste -sd '|' -))$$'
LONG_BROWSER := $(addprefix --exclude=,$(shell grep '^e2e/' tests/long.txt))
endif

# The unit tests alone, without the race detector. Go repeats only those whose package has changed.
test-quick: test-page
	CGO_ENABLED=0 go test -trimpath -vet=off $(UNIT)

# The black-box tests count through a binary that is built for it.
COVER := $(CURDIR)/build/bin/cover
cover: tools desktop $(NODE_MODULES)
	rm -rf '$(COVER)' && mkdir -p '$(COVER)/counts'
	CGO_ENABLED=0 go build -trimpath -cover -o '$(COVER)/agentco' .
	CGO_ENABLED=0 $(GO_TEST) -trimpath -cover $(UNIT) -args -test.gocoverdir='$(COVER)/counts'
	AGENTCO_TEST_BINARY='$(COVER)/agentco' GOCOVERDIR='$(COVER)/counts' CGO_ENABLED=0 $(GO_TEST) -trimpath ./tests/...
	build/cover-report.sh '$(COVER)'

test-go: test-raced test-shipped

test-raced: export GOFLAGS += -race $(foreach package,sqlite/lib libc memory,-gcflags=modernc.org/$(package)=-race=false)
test-raced:
	go build -ldflags '-s -w' -o build/bin/agentco-raced .
	AGENTCO_TEST_BINARY='$(CURDIR)/build/bin/agentco-raced' $(GO_TEST) $(LONG_GO) $(addprefix ./,$(RACED)) \
		$$(go list ./... | grep -v /tests/ | grep -E '$(RACED_UNIT)')

# These flags are those of "make headless", whose compiled packages they reuse.
test-shipped: build $(NODE_MODULES)
	AGENTCO_TEST_BINARY='$(CURDIR)/build/bin/agentco' CGO_ENABLED=0 $(GO_TEST) $(LONG_GO) -trimpath \
		$(addprefix ./,$(filter-out $(RACED) tests/windows %.txt,$(wildcard tests/*))) $$(go list ./... | grep -v /tests/ | grep -vE '$(RACED_UNIT)')

FAULTS ?= 2000
SEED ?= 0
chaos:
	go test -count=1 -timeout 0 -v ./tests/chaos -run TestChaos -faults $(FAULTS) -seed $(SEED)

night: tools headless
	AGENTCO_TEST_BINARY='$(CURDIR)/build/bin/agentco' CGO_ENABLED=0 \
		go test -trimpath -vet=off -count=1 -timeout 0 -v ./tests/night -tasks 30 -think 2500ms -outage 60s

test-page: $(NODE_MODULES)
	$(NPM) test

test-browser: $(NODE_MODULES) headless
	$(NPM) run test:browser -- $(LONG_BROWSER)

# These builds spend no time on optimising. "make package" makes the real ones.
UNOPTIMISED := -trimpath -gcflags 'all=-dwarf=false -N -l'
COMPILE := CGO_ENABLED=0 go build $(UNOPTIMISED) -ldflags '-s -w' -o /dev/null
# connectors/disk/wine_windows.go says what the tag and the linker's flag are for.
FOR_WINE := $(UNOPTIMISED) -tags wine -ldflags '-s -w -checklinkname=0'
WINDOWS := GOOS=windows GOARCH=amd64 CGO_ENABLED=0

cross: windows
	$(WINDOWS) go build $(FOR_WINE) -tags wine,$(DESKTOP_TAGS) -o /dev/null .
	GOOS=darwin GOARCH=arm64 $(COMPILE) .

windows:
	$(WINDOWS) go build $(FOR_WINE) -o build/bin/agentco-wine.exe .

WINE_TEST := AGENTCO_TEST_BINARY='$(CURDIR)/build/bin/agentco-wine.exe' $(WINDOWS) \
	$(GO_TEST) $(FOR_WINE) -exec '$(CURDIR)/build/wine/run.sh' ./tests/windows

test-windows: windows
	build/wine/install.sh all
	$(WINE_TEST) $$(grep -v '^#' tests/windows/packages.txt)

test-windows-short: windows
	build/wine/install.sh
	$(WINE_TEST) -short

package: $(NODE_MODULES)
	MAKE='$(MAKE)' build/package.sh

test-install: package
	@build/install-packages.sh install
	go mod download
	CGO_ENABLED=0 go test -trimpath -vet=off -count=1 -timeout 30m -tags installed -exec '$(CURDIR)/tests/install/sandbox.sh' ./tests/install

# The tables alone go to standard output, also when a measure has failed.
MEASURES ?=
PEER ?=
NODE ?= node
PAPERCLIP_VERSION := 2026.916.1
KANDEV_VERSION := 0.95.1
ifeq ($(PEER),kandev)
PEER_DIR ?= $(TOOLS)/kandev-$(KANDEV_VERSION)
PEER_PACKAGE := @kdlbs/runtime-linux-x64@$(KANDEV_VERSION)
BENCH_EXEC := -exec '$(CURDIR)/tests/bench/offline.sh'
else
PEER_DIR ?= $(TOOLS)/paperclip-$(PAPERCLIP_VERSION)
PEER_PACKAGE := paperclipai@$(PAPERCLIP_VERSION)
endif
BENCH_TABLES := $(CURDIR)/build/bin/bench.md
bench:
	@$(MAKE) --no-print-directory build $(NODE_MODULES) $(if $(PEER),$(PEER_DIR)/node_modules/.package-lock.json) >&2
	@: > '$(BENCH_TABLES)'; AGENTCO_TEST_BINARY='$(CURDIR)/build/bin/agentco' CGO_ENABLED=0 \
		go test -trimpath -run '^$$' -bench . -benchtime 1x -timeout 0 $(BENCH_EXEC) ./tests/bench -measures '$(MEASURES)' \
		-peer '$(PEER)' -peer-dir '$(abspath $(PEER_DIR))' -node '$(NODE)' -tables '$(BENCH_TABLES)' >&2; \
		status=$$?; cat '$(BENCH_TABLES)'; exit $$status

$(PEER_DIR)/node_modules/.package-lock.json:
	PATH="$$(dirname "$$(command -v '$(NODE)')"):$$PATH" npm install --prefix '$(PEER_DIR)' $(PEER_PACKAGE)

clean:
	rm -rf build/bin build/dist frontend/node_modules

$(NODE_MODULES): frontend/package-lock.json
	npm --prefix frontend ci

$(GOLANGCI):
	build/install-linter.sh $(GOLANGCI_VERSION) '$(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)'

$(ACTIONLINT):
	CGO_ENABLED=0 GOBIN='$(@D)' go install -trimpath -ldflags '-s -w' github.com/rhysd/actionlint/cmd/actionlint@v$(ACTIONLINT_VERSION)
