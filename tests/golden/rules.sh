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
