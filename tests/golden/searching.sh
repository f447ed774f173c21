echo '-- every answer is what was asked for, whatever the method and the threads'
life-search --period 2 --size 4 --all -o p2.rle
life-classify p2.rle | cut -f 3,6 | sort | uniq -c
cmp p2.rle <(life-search --period 2 --size 4 --all --threads 1)
life-search --period 2 --size 4 --all --method sat | grep -c '!'

echo '-- a parent becomes its child'
life-search --parent glider -n 2 --margin 2 | life-step -n 2 | life-parse --to apgcode

echo '-- none is a success, and names the symmetry'
life-search --period 2 --size 6x5 --symmetry mirror --max-cells 3
life-search --period 3 --size 5 --symmetry D8_1

echo '-- a full board has no parent'
printf 'OOO\nOOO\nOOO\n' | life-parse --grid plane | life-search --parent -

echo '-- a limit is a failure'
fails life-search --period 19 --size 12 --max-time 0.2

echo '-- what cannot be searched is refused'
fails life-search --size 1000
fails life-search --size 5 --rule WireWorld
fails life-search --size 5 --period 4 --move 1,1 --symmetry mirror

echo '-- a format that loses the rule is reported'
life-search --size 2 --rule highlife -o block.cells
