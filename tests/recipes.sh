# What the tests of the recipes in docs/clusters.md share. Sourcing it enters a temporary folder, and puts first on
# PATH a life-census that is killed the first time it runs shard 3, once it has saved some games.
set -euo pipefail

SOUPS=60000
manual=$(realpath "$(dirname "$0")/../docs/clusters.md")
census=$(command -v life-census)
folder=$(mktemp -d)
servers=()
finish() {
    local status=$?
    ((status == 0)) || tail -n 20 "$folder"/*.log >&2 || true
    ((${#servers[@]} == 0)) || kill "${servers[@]}" 2> /dev/null || true
    wait
    rm -rf "$folder"
}
trap finish EXIT
cd "$folder"

fail() { echo "$1" >&2; exit 1; }

# Prints the script with this title in the manual.
recipe() { sed -n "/^\`\`\`sh title=\"$1\"\$/,/^\`\`\`\$/p" "$manual" | sed '1d;$d'; }

# Starts a server that is stopped on exit.
start() {
    "$@" &> "$(basename "$1").log" &
    servers+=($!)
}

# Waits up to two minutes for a command to succeed.
await() {
    local deadline=$((SECONDS + 120))
    until "$@" 2> /dev/null; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.2
    done
}

check_totals() {
    life-soup --seed 1 --count "$SOUPS" | life-classify | life-stats --format json | cmp - total.json
}

# The tool is paused most of the time, so that its first save comes before its last game.
mkdir bin
cat > bin/life-census <<SCRIPT
#!/usr/bin/env bash
[[ " \$* " == *' --shard 3/'* ]] && mkdir "$folder/killed" 2> /dev/null || exec "$census" "\$@"
"$census" "\$@" &
until [[ -s shard-3.json ]]; do sleep 0.01; kill -STOP \$!; sleep 0.2; kill -CONT \$!; done
kill -KILL \$! \$\$
SCRIPT
chmod +x bin/life-census
export PATH=$folder/bin:$PATH
