GO ?= go
PREFIX ?= $(HOME)/.local

COMMIT := $(shell git rev-parse --short=12 HEAD 2>/dev/null)
BUILD = CGO_ENABLED=0 $(GO) build -trimpath -ldflags '-s -w -X main.commit=$(COMMIT)'

.PHONY: build example test install

build:
	$(BUILD) -o bin/ ./cmd/k8s-pillar-ls

# The example has warnings on purpose.
example: build
	bin/k8s-pillar-ls check examples/site --fail-on error

test:
	$(GO) test ./...

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/k8s-pillar-ls "$(DESTDIR)$(PREFIX)/bin/"

include editors/editors.mk
