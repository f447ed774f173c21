#!/usr/bin/env bash
# Compiles the tools for macOS and Windows, and the libraries for WebAssembly, which has 32-bit pointers.
set -euo pipefail
cd "$(dirname "$0")/.."
source .ci/install.sh

find_cargo_for aarch64-apple-darwin x86_64-pc-windows-msvc wasm32-unknown-unknown
check() { RUSTFLAGS='-D warnings' "${cargo_for_targets[@]}" check --locked --target-dir target/cross "$@"; }

check --bins --target aarch64-apple-darwin --target x86_64-pc-windows-msvc
check --workspace --exclude life-tools --exclude life-cli --target wasm32-unknown-unknown
