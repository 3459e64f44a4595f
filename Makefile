# docs/development.md describes these targets.

GOLANGCI_VERSION := v2.15.0
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/agentco
GOLANGCI := $(TOOLS)/golangci-lint-$(GOLANGCI_VERSION)/golangci-lint

DESKTOP_TAGS := desktop,production,webkit2_41
GO_BUILD := go build -trimpath -ldflags '-s -w'
NPM := npm --prefix frontend --silent
NODE_MODULES := frontend/node_modules/.package-lock.json

ifeq ($(shell uname -s),Darwin)
DESKTOP_ENV := CGO_LDFLAGS='-framework UniformTypeIdentifiers'
endif

.PHONY: build headless desktop run generate format test check tools lint lint-go lint-page \
	fresh test-go test-page test-browser cross bench bench-page clean

build: headless desktop

headless:
	CGO_ENABLED=0 $(GO_BUILD) -o build/bin/agentco .

desktop:
	@build/install-packages.sh window
	CGO_ENABLED=1 $(DESKTOP_ENV) $(GO_BUILD) -tags $(DESKTOP_TAGS) -o build/bin/agentco-desktop .

run: headless
	@MAKE='$(MAKE)' build/run.sh

generate: $(NODE_MODULES)
	build/generate.sh

format: $(NODE_MODULES) $(GOLANGCI)
	$(GOLANGCI) fmt
	$(NPM) run format

# The linter compiles on the core that the downloads leave idle.
test:
	@$(MAKE) --no-print-directory -j3 tools $(NODE_MODULES) $(GOLANGCI)
	@$(MAKE) --no-print-directory check

check: lint fresh build test-page test-go test-browser cross

tools:
	@build/install-packages.sh base window test
	build/install-agent-clis.sh

lint: lint-page lint-go

# -trimpath lets the linter reuse the packages that "make build" compiles.
# The second run sees the files that the desktop tags leave out.
lint-go: export GOFLAGS += -trimpath
lint-go: $(GOLANGCI)
	$(GOLANGCI) run --build-tags $(DESKTOP_TAGS)
	$(GOLANGCI) run ./app/desktop

lint-page: $(NODE_MODULES)
	$(NPM) run lint
	$(NPM) run typecheck

fresh: $(NODE_MODULES)
	build/generate.sh --check

test-go:
	go test -race -count=1 -timeout 15m ./...

test-page: $(NODE_MODULES)
	$(NPM) test

test-browser: $(NODE_MODULES) headless
	$(NPM) run test:browser

cross: export CGO_ENABLED := 0
cross:
	GOOS=windows GOARCH=amd64 go build -trimpath -ldflags '-s -w -H windowsgui' -tags $(DESKTOP_TAGS) \
		-o build/bin/windows-amd64/agentco-desktop.exe .
	GOOS=windows GOARCH=amd64 $(GO_BUILD) -o build/bin/windows-amd64/agentco.exe .
	GOOS=windows GOARCH=amd64 go vet -trimpath -tags $(DESKTOP_TAGS) ./...
	GOOS=darwin GOARCH=arm64 $(GO_BUILD) -o build/bin/darwin-arm64/agentco .
	GOOS=darwin GOARCH=arm64 go vet -trimpath ./...

bench: bench-page
	go test -run '^$$' -bench . -benchtime 50x ./tests/bench

bench-page: $(NODE_MODULES) headless
	$(NPM) run bench

clean:
	rm -rf build/bin frontend/node_modules

$(NODE_MODULES): frontend/package-lock.json
	npm --prefix frontend ci

$(GOLANGCI):
	CGO_ENABLED=0 GOBIN='$(@D)' nice go install -trimpath -ldflags '-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_VERSION)
