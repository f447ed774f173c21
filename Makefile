CARGO ?= cargo
PREFIX ?= /usr/local
CARGO_TARGET_DIR ?= target

BIN := $(abspath $(CARGO_TARGET_DIR))/release
TOOLS := life-classify life-parse life-render life-soup life-stats life-step

.PHONY: build demo test bench gallery install uninstall clean

build:
	$(CARGO) build --release --locked

demo: build
	PATH="$(BIN):$$PATH" bash -o pipefail -c 'life-parse glider.rle | life-step -n 4 | life-render'

test:
	$(CARGO) test --locked

# ONLY=dense runs the rows whose names contain that word.
bench:
	$(CARGO) bench --locked --bench peers -- $(ONLY)

# Runs the commands that docs/gallery.md shows.
gallery: build
	mkdir -p docs/gallery
	cd docs/gallery && sed -n '/^```sh/,/^```/{/^```/!p;}' ../gallery.md | PATH="$(BIN):$$PATH" bash -euo pipefail

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	for tool in $(TOOLS); do install -m 755 "$(BIN)/$$tool" "$(DESTDIR)$(PREFIX)/bin" || exit; done

uninstall:
	for tool in $(TOOLS); do rm -f "$(DESTDIR)$(PREFIX)/bin/$$tool"; done

clean:
	$(CARGO) clean
