# Whatever users stored with a release opens whole today, and the same commands give the same bytes.
stored=$TESTS/released/v1
same() { cmp - "$stored/$1" && echo "same: $1"; }
# The common names of objects may improve between releases.
without_object_names() { sed -E 's/"name":("[^"]*"|null),"example"/"example"/g'; }

echo '-- stored streams are read and written back unchanged'
for file in run.rle families.rle far.rle huge.mc rule-file.rle soups.rle all.rle; do
    life-parse "$stored/$file" | same $file
done
life-parse "$stored/small.mc" --to mc | same small.mc

echo '-- and run on as they did'
for file in run.rle families.rle far.rle huge.mc small.mc rule-file.rle; do
    life-step "$stored/$file" -n 4 | life-parse --info
done | same stepped.tsv

echo '-- seeds and names give the same soups'
life-soup --seed 7 --size 12 | life-step -n 6 --every 3 | same run.rle
sed -n 's/^#N //p' "$stored/soups.rle" | while read -r name; do life-soup --name "$name"; done | same soups.rle
life-soup --all --size 2x2 | same all.rle

echo '-- tables keep their columns and values'
for format in tsv csv json; do
    life-soup --seed 7 --count 6 | life-classify --format $format | same rows.$format
    cmp <(life-stats "$stored/rows.$format") <(life-soup --seed 7 --count 6 | life-classify | life-stats)
done

echo '-- stored totals merge with each other, and with new ones'
life-soup --seed 7 --count 12 --shard 2/2 | life-classify | life-stats -o new-2.json
for second in "$stored/shard-2.json" new-2.json; do
    life-stats "$stored/shard-1.json" "$second" --format json | without_object_names |
        cmp - <(without_object_names < "$stored/total.json") && echo 'same totals'
done
