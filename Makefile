GO ?= go
PREFIX ?= $(HOME)/.local
GOLANGCI_LINT = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

COMMIT := $(shell git rev-parse --short=12 HEAD 2>/dev/null)
BUILD = CGO_ENABLED=0 $(GO) build -trimpath -ldflags '-s -w -X main.commit=$(COMMIT)'

.PHONY: build example test test-race test-long fuzz lint docs install dist bench

build:
	$(BUILD) -o bin/ ./cmd/k8s-pillar-ls

# The example has warnings on purpose.
example: build
	bin/k8s-pillar-ls check examples/site --fail-on error
	bin/k8s-pillar-ls render --root examples/site --deployed cmp01.prod.example.org

# The real models are not part of the project. Where they are absent, their tests are left out by name.
WITHOUT_SHARED = $(if $(wildcard ../shared/models),,-skip '^TestShared')

# Go's own ten minutes are too few for the race detector on a slow machine.
PATIENCE = -timeout 30m

test:
	$(GO) test $(PATIENCE) $(WITHOUT_SHARED) ./...
	$(if $(WITHOUT_SHARED),@echo 'Not run: the tests on real models. There is no ../shared.')

# The tests that wait for reclass add minutes and no concurrency.
test-race:
	GORACE=atexit_sleep_ms=0 $(GO) test -race $(PATIENCE) -skip '^TestShared$(if $(WITHOUT_SHARED),,.*(Reclass|Oracle|LabMigrates|LabMoves))|TestRandom' ./...

test-long:
	$(GO) test ./cmd/k8s-pillar-ls -timeout 2h -v -run 'Random|AnyEdits|Diff' -rounds 100

fuzz:
	for target in yamldoc/FuzzSpans yamldoc/FuzzEdits reclass/FuzzReferencesAndQueries reclass/FuzzNodes ide/FuzzCursorContext jinja/FuzzTemplates; do \
		$(GO) test ./analysis/internal/$${target%/*} -run '^$$' -fuzz $${target#*/} -fuzztime 1m -fuzzminimizetime 10x || exit; \
	done

lint:
	$(GO) run $(GOLANGCI_LINT) run

docs:
	$(GO) test ./cmd/k8s-pillar-ls ./analysis/internal/kubernetes -run 'RuleReference|NetworkKeysPage' -update

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/k8s-pillar-ls "$(DESTDIR)$(PREFIX)/bin/"

dist:
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/} suffix=; \
		[ $$os = windows ] && suffix=.exe; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o dist/k8s-pillar-ls_$${os}_$$arch$$suffix ./cmd/k8s-pillar-ls || exit; \
	done
	cd dist && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) k8s-pillar-ls_* > SHA256SUMS

bench: build
	test -d .bench || npm install --silent --prefix .bench yaml-language-server@2.0
	$(GO) run ./internal/bench

include editors/editors.mk
