#!/usr/bin/env bash
# Opens pages from life-render in headless Chromium, with probe.js appended to operate their controls.
# The life tools must be on PATH. Chromium must be on PATH too, or named by $CHROMIUM.
set -euo pipefail
probe=$(dirname "$0")/probe.js
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

flags=(--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update --disable-sync)
# Chromium's sandbox does not run as root.
[[ $EUID -eq 0 ]] && flags+=(--no-sandbox)

# expect WANT: reads a page from standard input, and fails unless the probe reports exactly the words WANT.
expect() {
    { cat; echo '<script>'; cat "$probe"; echo '</script>'; } > "$folder/page.html"
    got=$(timeout 120 "${CHROMIUM:-chromium}" "${flags[@]}" --user-data-dir="$folder/profile" --virtual-time-budget=20000 \
        --dump-dom "file://$folder/page.html" 2> "$folder/log" | sed -n 's/.*data-found="\([^"]*\)".*/\1/p')
    [[ $got == "$1" ]] || { printf 'want: %s\ngot:  %s\n' "$1" "$got"; tail -n 5 "$folder/log"; exit 1; }
}

for pattern in glider hex-glider pent-glider brain-ship line-30; do
    life-step $pattern -n 40 --every 1 | life-render --to html | expect "plays pauses slides pans zooms fits"
done
life-step glider-4555 -n 40 --every 1 | life-render --to html | expect "plays pauses slides turns zooms fits"
# Markup in a name or a comment must stay text.
printf '#N </title><script>window.ran=1</script>\n#C <img src=x onerror="window.ran=1">\nbo$2bo$3o!' |
    life-step -n 40 --every 1 | life-render --to html | expect "plays pauses slides pans zooms fits"
echo "the pages work in Chromium"
