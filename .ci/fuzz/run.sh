#!/usr/bin/env bash
# Runs each fuzz target for so many seconds, from seeds that the tools on PATH make.
set -euo pipefail
cd "$(dirname "$0")"
mkdir -p corpus/{pattern,rule,rule_file,stats}

life-parse --list patterns | tail -n +2 | cut -f 1 | while read -r name; do
    for format in rle cells life105 life106 csv mcl mc; do
        life-parse "$name" --to $format -o "corpus/pattern/$name-$format" 2> /dev/null || true
    done
done
echo xq4_6frc > corpus/pattern/apgcode
life-step gosper-gun -n 2^70 | gzip > corpus/pattern/vast

count=0
{ life-parse --list rules | cut -f 2; printf '%s\n' LifeSuper B3/S23:{K8*+1\,6,T9+2\,4,C5\,6,S7}; } | while read -r rule; do
    printf %s "$rule" > "corpus/rule/$((count += 1))"
done

printf '@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\nvar a={0,1}\n1,2,a,a,0,a\n@COLORS\n1 9 9 9\n' > corpus/rule_file/table
printf '@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n' > corpus/rule_file/tree

for format in tsv csv json; do
    life-soup --seed 1 --count 6 --shard 1/2 | life-classify --format $format > corpus/stats/$format
done
life-stats corpus/stats/tsv --format json > corpus/stats/totals 2> /dev/null || true

status=0
for target in pattern rule rule_file stats; do
    cargo fuzz run --fuzz-dir . --sanitizer none $target -- -max_total_time="$1" -timeout=20 -rss_limit_mb=4000 -max_len=2000 || status=1
done
exit $status
