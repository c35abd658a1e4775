# The editor clients. The including Makefile provides GO and BUILD.

RIG := $(CURDIR)/.rig
VSCODE := editors/vscode
NODE_MODULES := $(VSCODE)/node_modules/.package-lock.json

# To package for another platform: make vsix VSIX_OS=darwin VSIX_ARCH=arm64
VSIX_OS ?= $(shell $(GO) env GOOS)
VSIX_ARCH ?= $(shell $(GO) env GOARCH)
VSIX_TARGET = $(subst windows,win32,$(VSIX_OS))-$(subst amd64,x64,$(VSIX_ARCH))
VSIX = dist/k8s-pillar-ls-$(VSIX_TARGET).vsix

# Its wrapper in bin fails in a folder with a space.
LUALS = $(RIG)/libexec/lua-language-server/bin/lua-language-server
NVIM ?= $(RIG)/bin/nvim
IN_VSCODE = cd $(VSCODE) && RIG="$(RIG)" VSIX="$(CURDIR)/$(VSIX)"

.PHONY: vsix editors-rig lint-editors test-nvim test-vscode screenshots

vsix: $(NODE_MODULES)
	rm -rf $(VSCODE)/server
	GOOS=$(VSIX_OS) GOARCH=$(VSIX_ARCH) $(BUILD) -o $(VSCODE)/server/ ./cmd/k8s-pillar-ls
	mkdir -p dist
	cd $(VSCODE) && npm run --silent package -- --target $(VSIX_TARGET) --out ../../$(VSIX)

editors-rig: .rig/installed $(NODE_MODULES)

.rig/installed: editors/rig.txt
	rm -rf .rig
	micromamba create --yes --quiet --prefix "$(RIG)" --override-channels --channel conda-forge --file $<
	touch $@

$(NODE_MODULES): $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci --no-audit --no-fund

lint-editors: editors-rig
	cd $(VSCODE) && npm run --silent lint
	VIMRUNTIME="$(RIG)/share/nvim/runtime" "$(LUALS)" --check editors/nvim --checklevel Hint \
		--logpath "$(RIG)/luals/log" --metapath "$(RIG)/luals/meta"

test-nvim: build .rig/installed
	"$(NVIM)" --clean -l editors/nvim/test/run.lua

test-vscode: vsix editors-rig
	$(IN_VSCODE) npm run --silent test

# Writes four pictures to dist/screenshots, and renews the one that the README shows.
screenshots: vsix editors-rig
	$(IN_VSCODE) npm run --silent screenshots -- ../../dist/screenshots
	mkdir -p docs/images
	cp dist/screenshots/hover.png docs/images/editor.png
