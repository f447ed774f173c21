CARGO ?= cargo
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= target

BIN := $(abspath $(CARGO_TARGET_DIR))/release
TOOLS := life-census life-classify life-edit life-parse life-play life-render life-search life-soup life-stats life-step

ROOT = $(DESTDIR)$(PREFIX)
MAN := share/man/man1
FOR_BASH := share/bash-completion/completions
FOR_ZSH := share/zsh/site-functions
FOR_FISH := share/fish/vendor_completions.d

.PHONY: build demo test test-arm test-parallel test-slurm bench fuzz gallery install uninstall clean

build:
	$(CARGO) build --release --locked

demo: build
	PATH="$(BIN):$$PATH" bash -o pipefail -c 'life-parse glider.rle | life-step -n 4 | life-render'

test:
	$(CARGO) test --locked

# Needs qemu-user, gcc-aarch64-linux-gnu and `rustup target add aarch64-unknown-linux-gnu`.
test-arm:
	CARGO="$(CARGO)" bash tests/arm.sh

# These run the recipes of docs/clusters.md, on servers that they start on loopback. Each script says what it needs.
test-parallel test-slurm: test-%: build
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
