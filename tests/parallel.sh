#!/usr/bin/env bash
# Runs the GNU parallel recipe of docs/census.md with one shard killed, resumes it, and compares the
# merged totals with those of one run. It needs GNU parallel, and the tools on PATH.
set -euo pipefail

recipe=$(sed -n '/^```sh title="search.sh"$/,/^```$/p' "$(dirname "$0")/../docs/census.md" | sed '1d;$d')
recipe=${recipe//1e6/2000}
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
echo "$recipe" > search.sh

# The first time that shard 3 is asked for, its soups stop half way and their maker is killed.
mkdir trap
cat > trap/life-soup <<SCRIPT
#!/usr/bin/env bash
if [[ " \$* " == *' 3/8 '* ]] && mkdir "$folder/killed" 2> /dev/null; then
    "$(command -v life-soup)" "\$@" | awk '/^#CXRLE/ && ++soups > 100 { exit } 1'
    kill -KILL \$\$
fi
exec "$(command -v life-soup)" "\$@"
SCRIPT
chmod +x trap/life-soup
export PATH=$folder/trap:$PATH PARALLEL_HOME=$folder/home

if bash search.sh; then echo 'a killed shard went unnoticed' >&2; exit 1; fi
if life-stats shard-*.json > /dev/null; then echo 'a short shard was merged as if whole' >&2; exit 1; fi
bash search.sh

runs=$(tail -n +2 search.log | wc -l)
[[ $runs -eq 9 ]] || { echo "expected 8 jobs and 1 again, but there were $runs" >&2; exit 1; }
life-soup --seed 1 --count 2000 | life-classify | life-stats --format json | cmp - total.json
echo 'GNU parallel: the killed shard was run again, and the totals are those of one run'
