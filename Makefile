CARGO ?= cargo
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= target

BIN := $(abspath $(CARGO_TARGET_DIR))/release
TOOLS := life-census life-classify life-diff life-edit life-parse life-play life-render life-search life-soup life-stats life-step

ROOT = $(DESTDIR)$(PREFIX)
MAN := share/man/man1
FOR_BASH := share/bash-completion/completions
FOR_ZSH := share/zsh/site-functions
FOR_FISH := share/fish/vendor_completions.d

.PHONY: build demo web test test-arm test-parallel test-slurm test-numpy test-workbook bench fuzz gallery install uninstall clean

build:
	$(CARGO) build --release --locked

demo: build
	PATH="$(BIN):$$PATH" bash -o pipefail -c 'life-parse glider.rle | life-step -n 4 | life-render'

# The page of life-play as static files in target/site. Needs `rustup target add wasm32-unknown-unknown`.
# HashLife recurses deeply, so the module gets the stack of a main thread. Less inlining makes it a tenth smaller.
SITE := $(CARGO_TARGET_DIR)/site
PAGES := crates/life-web/src
web:
	CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS='-C target-feature=+simd128 -C link-arg=-zstack-size=8388608 -C llvm-args=-inline-threshold=30' \
	    $(CARGO) build --locked --package life-wasm --target wasm32-unknown-unknown --profile web
	rm -rf "$(SITE)"
	$(CARGO) run --locked --package life-wasm --features bindings --example bindings --config profile.dev.opt-level=0 -- \
	    "$(CARGO_TARGET_DIR)/wasm32-unknown-unknown/web/life_wasm.wasm" "$(SITE)"
	cp $(PAGES)/play/* $(PAGES)/drawing/base.css "$(SITE)"
	cp $(PAGES)/static/* "$(SITE)"
	cat $(addprefix $(PAGES)/drawing/,canvas.js flat.js cubes.js gestures.js) > "$(SITE)/drawing.js"

test:
	$(CARGO) test --locked

# Needs qemu-user, gcc-aarch64-linux-gnu and `rustup target add aarch64-unknown-linux-gnu`.
test-arm:
	CARGO="$(CARGO)" bash tests/arm.sh

# The first two run the recipes of docs/clusters.md, on servers that they start on loopback. Each script says what it needs.
test-parallel test-slurm test-numpy test-workbook: test-%: build
	PATH="$(BIN):$$PATH" bash tests/$*.sh

# ONLY=dense runs the rows whose names contain that word.
bench:
	$(CARGO) bench --locked --bench peers -- $(ONLY)

SECONDS ?= 60
fuzz: build
	PATH="$(BIN):$$PATH" bash .ci/fuzz/run.sh -max_total_time=$(SECONDS)

# Runs the commands that docs/gallery.md shows.
gallery: build
	mkdir -p docs/gallery
	cd docs/gallery && sed -n '/^```sh/,/^```/{/^```/!p;}' ../gallery.md | PATH="$(BIN):$$PATH" bash -euo pipefail

# Each tool writes its own manual page and completions.
install: build
	install -d $(addprefix "$(ROOT)"/,bin $(MAN) $(FOR_BASH) $(FOR_ZSH) $(FOR_FISH))
	set -e; for tool in $(TOOLS); do \
	    install -m 755 "$(BIN)/$$tool" "$(ROOT)/bin"; \
	    "$(BIN)/$$tool" --generate man > "$(ROOT)/$(MAN)/$$tool.1"; \
	    "$(BIN)/$$tool" --generate bash > "$(ROOT)/$(FOR_BASH)/$$tool"; \
	    "$(BIN)/$$tool" --generate zsh > "$(ROOT)/$(FOR_ZSH)/_$$tool"; \
	    "$(BIN)/$$tool" --generate fish > "$(ROOT)/$(FOR_FISH)/$$tool.fish"; \
	done

uninstall:
	for tool in $(TOOLS); do \
	    rm -f $(addprefix "$(ROOT)"/,bin/$$tool $(MAN)/$$tool.1 $(FOR_BASH)/$$tool $(FOR_ZSH)/_$$tool $(FOR_FISH)/$$tool.fish); \
	done

clean:
	$(CARGO) clean
