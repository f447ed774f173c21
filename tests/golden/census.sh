same() { if cmp -s "$2" "$3"; then echo "same: $1"; else echo "DIFFERENT: $1"; fi; }
soups() { life-soup --seed 3 --count 300 "$@"; }

soups | life-classify --threads 1 > rows.tsv
life-stats rows.tsv -o whole.json
same 'any number of threads' rows.tsv <(soups | life-classify --threads 5)
for format in csv json; do
    same "rows as $format" whole.json <(soups | life-classify --format $format | life-stats --format json)
done
same 'rows with no header' whole.json <(tail -n +2 rows.tsv | life-stats --format json)
same 'rows from a spreadsheet' whole.json <({ printf '\357\273\277'; tr '\t' ';' < rows.tsv | sed $'s/$/\r/'; } | life-stats --format json)
same 'rows from a data frame' whole.json <(awk -F '\t' -v OFS=', ' 'NR > 1 && $6 { $6 = $6 ".0" } { $1 = $1; print }' rows.tsv | life-stats --format json)
same 'totals read again' whole.json <(life-stats whole.json --format json)

for shard in 1 2 3 4 5 6 7; do
    soups --shard $shard/7 | life-classify > $shard.tsv
    life-stats $shard.tsv -o $shard.json
done
same 'shards' whole.json <(life-stats [4-7].json [1-3].json --format json)
same 'shards, some as rows' whole.json <(cat [1-3].json [4-7].tsv | life-stats --format json)

echo '-- less than a whole does not pass for one'
summary() { life-stats "$@" > report.txt; }
fails summary [1-2].json [5-7].json
head -n 1 report.txt
{ cat 1.tsv; tail -n +2 3.tsv; } | fails summary
fails summary [1-7].json 3.json
head -n 20 3.tsv | fails life-stats -o short.json
fails summary [124-7].json short.json
summary [124-7].json short.json --allow-partial
head -c 500 3.tsv | fails summary
head -c 200 3.json | fails summary
: > empty.json
fails summary 1.json empty.json
life-soup --seed 3 --count 400 --shard 7/7 | life-classify | fails summary 1.json -
life-classify < /dev/null | fails life-stats -o whole.json
summary whole.json whole.json
life-parse glider | fails summary

echo '-- the soup that a report names'
life-stats whole.json --format csv | grep -E '^(section|total|object,xq)'
life-soup --name "$(life-stats whole.json --format csv | sed -n 's/^total,longest,.*,//p')" | life-classify | cut -f 1-4
