same() { if cmp -s "$2" "$3"; then echo "same: $1"; else echo "DIFFERENT: $1"; fi; }
small() { life-soup --seed 1 --count 40 --grid plane "$@"; }
names() { life-soup "$@" | sed -n 's/^#N //p' | xargs; }

echo '-- a sweep is its points, one after another'
same densities <(small --size 5 --density 0.1..0.35:0.1) <(for d in 0.1 0.2 0.3; do small --size 5 --density $d; done)
same sizes <(small --size 3..4 --shard 2/3) <(for size in 3 4; do small --size $size --shard 2/3; done)
same rules <(small --size 4 --rules B3/S23..B36/S23) <(for rule in Life HighLife; do small --size 4 -r $rule; done)
names --seed 1 --size 4..7 --symmetry D8_4
life-soup --all --size 1 --rules B3/S..B38/S238 --sample 3 --seed 1 | grep -c '^#N'
fails life-soup --density 10%..50% 2>&1 | sed -n '1p;$p'
fails life-soup --size 4..9 --grid torus:8x8
fails life-soup --all --size 4..6
fails life-soup --all --size 2 --rules B3/S..B38/S238 --sample 3 --shard 1/2 2>&1 | sed -n '1p;$p'

echo '-- groups are in numerical order, and their totals merge again'
sweep() { small --size 9..10 --density 5%..50%:45% "$@" | life-classify; }
sweep > rows.tsv
life-stats rows.tsv -o pooled.json
for by in density size population; do
    life-stats rows.tsv --by $by --summary | cut -f 1-3 | sed -n 1,4p
    life-stats rows.tsv --by $by -o $by.json
    for shard in 1 2; do sweep --shard $shard/2 | life-stats --by $by -o $shard.json; done
    same "shards by $by" $by.json <(life-stats 2.json 1.json --by $by --format json)
    same 'pooled again' pooled.json <(life-stats $by.json --format json)
    fails life-stats 1.json --by $by --summary 2>&1 | sed -n '$p'
    fails life-stats 1.json 1.json --by $by
    fails life-stats $by.json -o $by.json
done
for size in 9 10; do small --size $size --density 5%..50%:45% | life-classify | life-stats -o $size.json; done
same 'totals saved without --by' size.json <(life-stats 9.json 10.json --by size --format json)
life-stats "$TESTS/released/v1/total.json" --by density --summary --format json
life-stats pooled.json --by density --summary --format csv
fails life-stats pooled.json --summary -o pooled.json

echo '-- a starting population is that of the soup'
for flags in '--seed 1 --symmetry D8_1' '--catagolue a' '--seed 1 --size 4 -r 3D4555' '--seed 1 --size 6 --grid torus -r 313'; do
    life-soup $flags | life-parse --info --format json | grep -o '"population":[0-9]*' > want
    life-soup $flags | life-classify --max-generations 9 | life-stats --by population --format json | grep -o '"population":[0-9]*' | same "$flags" want -
done

echo '-- the notes of a text report'
life-soup --seed 1 --count 10 | life-classify --max-generations 200 > limited.tsv
life-stats limited.tsv | sed -n 1,14p
life-classify gosper-gun | life-stats

echo '-- the words of a chart'
words() { life-stats "$@" --format svg | sed -n 's/<text[^>]*>\(.*\)<.text>/\1/p' | paste -s -d '|'; }
words limited.tsv
words density.json --by density
life-soup --all --size 2 --rules B3/S23..B36/S23 | life-classify | words --by rule
life-soup --all --size 2 --shard 1/2 | life-classify | words --by population --allow-partial
life-classify < /dev/null | words
life-stats size.json --by size -o chart.png
head -c 4 chart.png | tail -c 3; echo
