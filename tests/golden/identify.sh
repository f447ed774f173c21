column() { cut -f "$1" | tail -n +2; }

echo '-- still lifes, oscillators and spaceships'
life-classify --identify block beacon mold pentadecathlon glider lwss | cut -f 1,14-28

echo '-- other families have the columns that mean something there'
life-classify --identify brain-ship hex-glider tri-glider glider-4555 margolus-ship strobe-ship bug | cut -f 1,6,11,14-16,26,27
printf '0,1,0\n0,1,0\n0,1,0\n' | life-classify --identify | column 14-28

echo '-- symmetries have the names that life-soup takes'
for symmetry in C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4; do
    life-soup --seed 1 --symmetry $symmetry --rule B/S012345678 | life-classify --identify | column 26
done | paste -s -d ' ' -

echo '-- a pattern runs the same in its least and its greatest rule'
for rule in $(life-classify --identify loafer | column 27,28); do
    life-classify loafer --rule "$rule" | column 3,6,11
done

echo '-- guns and puffers'
life-classify --identify gosper-gun simkin-gun blinker-puffer | cut -f 1,3,5-8,14,29
life-classify gosper-gun --split | life-parse --info | column 1

echo '-- birth on 0'
printf 'x = 4, y = 2, rule = B026/S1\no$bobo!\n' > ship.rle
life-classify ship.rle <(life-step ship.rle) | column 3,11
printf '0,0\n0,0\n' | life-classify --rule B0/S --grid torus | column 3,6

echo '-- marks do not count, but walls do'
printf 'x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!\n' | life-step -n 9 | life-classify | column 3,6,10,11
printf 'x = 3, y = 2, rule = LifeHistory\n2AF$2A!\n' | life-classify | column 3,10

echo '-- the pieces of a split make up the ending'
for pattern in r-pentomino pi-heptomino traffic-light; do
    cmp <(life-classify $pattern --split | life-edit --merge | tail -n +2 | grep -v '^#') \
        <(life-step $pattern --to-end | grep -v '^#')
done
printf '2ob2o$2ob2o!' | life-edit --move 2^70,5 | life-classify --split | life-parse --info | column 1,5,6

echo '-- tests for --keep'
life-parse block blinker pulsar glider gosper-gun diehard > some.rle
for test in still-life death gun 'period>=3' 'period=2' 'xp*' 'puls*' blinker 'heat>10' 'symmetry=D8*' 'end!=stable'; do
    echo "$test: $(life-classify some.rle --keep "$test" | sed -n 's/^#N //p' | paste -s -d ' ' -)"
done
for test in 'perod>1' 'kind>1' 'period>x' nonsense; do fails life-classify block --keep "$test" 2>&1 | sed -n 1p; done
