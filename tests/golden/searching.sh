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

echo '-- with --width, none is a proof, and the mirror line follows the move'
life-search --period 3 --move 0,-1 --width 10 --symmetry mirror
life-search --period 3 --move 1,0 --width 12 --symmetry mirror | life-classify --columns end,period,dx,dy
life-search --period 4 --move 0,-2 --width 5 --symmetry glide | life-parse --to apgcode
fails life-search --period 4 --move 1,1 --width 5

echo '-- a stopped search keeps its longest partial result, and its state for the same command'
endless=(life-search --period 14 --move 0,-1 --width 12 --symmetry mirror --max-time 1 -o ship.rle)
fails "${endless[@]}"
fails "${endless[@]}"
grep '^#[NC] ' ship.rle
ls ship*
fails life-search --period 4 --move 0,-2 --width 5 -o ship.rle
echo 'cut short' > ship.rle.state
fails "${endless[@]}"

echo '-- a partial result never replaces an answer'
life-search --size 2 -o ship.rle
rm ship.rle.state
fails "${endless[@]}"
ls ship*

echo '-- a resumed list of answers takes the place of the shorter one'
for _ in 1 2; do
    life-search --period 5 --move 0,-1 --width 7 --symmetry mirror --rule tlife --all --max-time 1 -o all.rle 2> /dev/null || true
done
ls all*

echo '-- a stored search resumes, and its state goes when it ends'
cp "$TESTS/golden/search-v1.state" stored.rle.state
life-search --period 5 --move 0,-1 --width 9 --symmetry mirror --rule tlife -o stored.rle
life-classify stored.rle --columns end,period,dy
ls stored*

echo '-- known cells'
printf '\xef\xbb\xbfOO..\r\nO???\r\n.???\r\n.???\r\n' | life-search --known - --fewest
printf '!Rule: B2/S\n???\n???\n???\n\nO??\n???\n???\n' | life-search --known - --period 2 --fewest
printf '.....\n.OOO.\n.....\n' | life-search --known -
life-parse glider | fails life-search --known -
printf '!rule B36/S23\nO?\n??\n' | fails life-search --known -
printf 'O......O\n' | fails life-search --known - --period 3 --move 0,-1 --width 6
life-step tri-glider -n 1 | life-render | life-search --known - --rule B4/S456L --period 3 --move 2,0 --width 9 | grep -c '!'
printf 'O O\n???\n' | fails life-search --known -
echo 'O?' | tee picture.cells > /dev/null
fails life-search --known picture.cells -o picture.cells
life-search --parent block --fewest | life-parse --info --columns population
