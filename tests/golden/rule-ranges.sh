same() { if cmp -s "$2" "$3"; then echo "same: $1"; else echo "DIFFERENT: $1"; fi; }
rows() { life-soup --all --size 3x3 "$@" | life-parse --rules B3/S23..B36/S23 | life-classify; }

echo '-- a glider runs in 256 Life-like rules'
life-parse glider --rules B3/S23..B3678/S0235678 | life-classify | cut -f 2,3 | sort -u | grep -c spaceship

echo '-- a range that cannot be listed'
life-parse glider --rules B/S3a..B2-a345678/S012345678 2>&1 || echo "exit $?"
life-parse glider --rules B36/S23..B3/S23 2>&1 || echo "exit $?"

echo '-- totals by rule'
rows > rows.tsv
life-stats rows.tsv --by rule -o whole.json
grep -o '^{"rule":"[^"]*"\|"total_steps":[0-9]*' whole.json
life-stats rows.tsv --by rule | grep -A 2 ^rule
life-stats rows.tsv --by rule --format csv | sed -n 1,2p
for shard in 1 2; do rows --shard $shard/2 | life-stats --by rule -o $shard.json; done
same 'merged shards' whole.json <(life-stats 2.json 1.json --by rule --format json)
life-stats 1.json --by rule 2>&1 > /dev/null || echo "exit $?"
for rule in Life HighLife; do life-soup --all --size 3x3 -r $rule | life-classify | life-stats -o $rule.json; done
same 'totals saved without --by' whole.json <(life-stats Life.json HighLife.json --by rule --format json)

echo '-- pooling different rules gives a warning, and pooling different grids does not'
life-stats rows.tsv -o pooled.json 2>&1
same 'pooled again' pooled.json <(life-stats whole.json --format json 2> /dev/null)
life-stats pooled.json --by rule -o unknown.json 2>&1
cut -d , -f 1,2 unknown.json
for size in 2 3; do life-soup --all --size $size; done | life-classify | life-stats 2>&1 | sed -n 1p

echo '-- further columns and keys are ignored'
life-classify glider | life-stats -o glider.json
same columns glider.json <(life-classify glider | sed $'1s/$/\tkind\theat/; 2s/$/\tspaceship\t4.0/' | life-stats --format json)
same 'columns with no header' glider.json <(life-classify glider | sed $'1d; s/$/\tspaceship\t4.0/' | life-stats --format json)
same keys glider.json <(life-classify glider --format json | sed 's/}$/,"heat":4.5,"rotor":null,"output":{"xq4_153":1}}/' | life-stats --format json)
