same() { if cmp -s "$2" "$3"; then echo "same: $1"; else echo "DIFFERENT: $1"; fi; }
soup() { life-soup --seed 1 --size 40 --rule "$1"; }
cells() { life-parse --to life106 2> /dev/null | grep -v '#'; }

echo '-- each notation runs as the reference engine runs it'
for rule in B2o/S2m34H g4b2os2m34h 'Life|2x2' 'B3/S23|B2/S' '345/2/4|34/23/4' 'r2b7t9s7t11|r2b6t8s6t12' \
    'Bugs|r5b33t47s30t58' r2b7t9s7t11History BoscoHistory B4/S456LHistory FredkinHistory \
    M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0; do
    same "$rule" <(soup "$rule" | life-step -n 31) <(soup "$rule" | life-step -n 31 --engine reference)
done

echo '-- rules that alternate are their two rules in turn, also across a pipe'
same 'in turn' <(soup 'Life|2x2' | life-step | life-step -n 2 | cells) \
    <(soup Life | life-step | life-step -r 2x2 | life-step -r Life | cells)

echo '-- the live cells of a History rule follow the rule before the suffix'
for rule in Bosco tlife HexLife; do
    states=$(soup "${rule}History" | life-step -n 20 | life-parse --to csv)
    same "$rule" <(tr , '\n' <<< "$states" | grep -cx 1) <(soup "$rule" | life-step -n 20 | cells | grep -c .)
done

echo '-- a flashing Margolus rule agrees with its literal form in even generations'
same Critters <(soup M15,14,13,3,11,5,6,1,7,9,10,2,12,4,8,0:T40 | life-step -n 10 | cells) <(soup Critters:T40 | life-step -n 10 | cells)

echo '-- a census on hexagons'
life-soup --seed 1 --count 20 --rule B2o/S2m34H | life-classify | life-stats --format csv | grep ^object | cut -d , -f 2,3 | sed -n 1,3p

echo '-- rule tables as people write them'
plus() { printf 'x = 1, y = 1, rule = %s\no!\n' "$1" | life-step -n 2 | life-parse --info | tail -n 1 | cut -f 2,4; }
printf '@Rule Loose\n@Table\nN_States = 2\nNeighbourhood: von Neumann\nSymmetries: Rotate4\nVar a = 0\nvar b=a\n0,{1},a,b,0,1\n' > Loose.rule
printf '# an old table\nn_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\nvar a={0,1}\n010001\n' > Old.table
printf '@RULE Old\n@COLORS\n1 1 2 3\n' > Old.rule
plus Loose
plus Old
life-parse block --rule Old | grep 'CRULE 1 '
printf '@RULE HighLife\n@COLORS\n1 255 0 0\n' > HighLife.rule
plus HighLife
cp Loose.rule Seeds.rule
plus Seeds 2>&1
cp Loose.rule MazeHistory.rule
plus MazeHistory 2>&1
echo 'symmetries:none' >> Loose.rule
life-parse block --rule Loose 2>&1 || echo "exit $?"
