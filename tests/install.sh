#!/usr/bin/env bash
# Installs the tools in each way that docs/installing.md gives, and runs the README's pipeline from each.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

works() {
    (cd "$work" && PATH="$1/bin:/usr/bin:/bin" && life-parse glider.rle | life-step -n 4 | life-render | grep -x OOO)
    [[ $(find "$1/bin" -name 'life-*' | wc -l) -eq 11 ]]
}

make install PREFIX="$work/with space"
works "$work/with space"
grep -q '^\.SH EXAMPLES' "$work/with space/share/man/man1/life-step.1"
bash -n "$work/with space"/share/bash-completion/completions/life-step
[[ $(find "$work/with space/share" -type f -size +0 | wc -l) -eq 44 ]]
make uninstall PREFIX="$work/with space"
[[ -z $(find "$work/with space" -type f) ]]

cargo install --locked --path . --root "$work/path"
works "$work/path"

# What is left tests the packaging, so it is not worth optimising.
export CARGO_TARGET_DIR="$PWD/target/install" CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
cargo install --debug --locked --git "file://$PWD" --root "$work/git"
works "$work/git"

rm -f "$CARGO_TARGET_DIR"/package/*.crate
cargo package --workspace --locked --no-verify --allow-dirty
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$crate" -C "$work"; done
patches=()
for library in life-cli life-core life-draw life-import life-patterns life-session life-solve life-web; do
    patches+=(--config "patch.crates-io.$library.path='$(echo "$work/$library"-*)'")
done
cargo install --debug --path "$work"/life-tools-* --root "$work/package" "${patches[@]}"
works "$work/package"
