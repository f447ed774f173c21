#!/usr/bin/env bash
# Runs the library's tests and the golden pipelines on 64-bit ARM (NEON), under qemu-user.
# It leaves scripts that run the ARM tools in target/aarch64-unknown-linux-gnu/emulated.
set -euo pipefail
cd "$(dirname "$0")/.."
read -ra cargo <<< "${CARGO:-cargo}"
target=aarch64-unknown-linux-gnu
emulator="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$emulator

"${cargo[@]}" test --locked --workspace --lib --target $target
"${cargo[@]}" build --locked --workspace --target $target

folder=$(realpath "${CARGO_TARGET_DIR:-target}")/$target
mkdir -p "$folder/emulated"
for tool in "$folder"/debug/life-*; do
    [[ -x $tool ]] || continue
    printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$tool" > "$folder/emulated/${tool##*/}"
    chmod +x "$folder/emulated/${tool##*/}"
done
# The emulator's own memory and signal handling would be what the skipped scripts measure.
LIFE_TEST_TOOLS=$folder/emulated "${cargo[@]}" test --locked --workspace --test scripts -- \
    golden:: --skip faults --skip interruptions --skip memory
