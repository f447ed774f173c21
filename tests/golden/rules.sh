for rule in 23/3 23/36 16/6 5/346 125/36 238/357 235678/3678 235678/378 /234 12345/3; do
    life-parse --explain $rule | grep -E '^(rule|character)'
done
life-parse --explain 234
life-parse --explain 'b1/s:t8,6' --format json
life-parse --list rules | grep -E '^name|chaotic|stable|exploding'
life-parse --list patterns | grep -E '^(name|glider)'

echo '-- a new rule keeps the grid, unless it names one'
printf '1,1\n1,0\n' | life-parse -r 'Day & Night'
printf '1,1\n1,0\n' | life-parse -r seeds:T6,6
printf 'x = 1, y = 1, rule = MyOwn:T6,6\no!' | life-parse -r life

echo '-- a rule after its pattern is used, however its headings are written'
table='n_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,0,0,0,0\n1,1,1,0,0,0\n'
for headings in '@RULE HighLife\n@TABLE# all die' '@RULE HighLife# mine\n@TABLE' '  @rule HighLife\n  @Table'; do
    printf "x = 2, y = 2, rule = HighLife\n2o\$2o!\n$headings\n$table" > trailing.rle
    life-step trailing.rle | life-parse --info | cut -f 4 | tail -n 1
done
echo '-- the table of the next rule is not taken for it'
printf "x = 2, y = 2, rule = HighLife\n2o\$2o!\n@RULE HighLife\n@COLORS\n1 9 9 9\n@RULE Other\n@TABLE\n$table" > trailing.rle
life-step trailing.rle | life-parse --info | cut -f 4 | tail -n 1

echo "-- Life's name is given only to the same object"
for rule in B36/S23 B/S23H; do
    printf 'x = 2, y = 2, rule = %s\n2o$2o!\n' $rule > four.rle
    life-classify four.rle | life-stats --format csv | grep '^object'
    life-classify four.rle --keep block | wc -l | tr -d ' '
done

echo '-- a picture runs under the rule that it states, unless --rule gives another'
printf '!Rule: B2/S\n.OO.\n' > seeds.cells
life-step seeds.cells | life-parse --info | cut -f 2,4 | tail -n 1
life-step seeds.cells --rule Life | life-parse --info | cut -f 2,4 | tail -n 1
