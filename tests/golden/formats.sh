life-step acorn -n 1 -r highlife > acorn.rle
for format in cells life105 life106 csv; do
    life-parse acorn.rle --to $format -o out
    cat out
done

echo '-- the ending of -o picks the format'
life-parse xs4_33 -o block.cells
cat block.cells

echo '-- wide patterns are cut into blocks'
echo 'o99bo!' | life-parse --to life105

echo '-- a name is only ever text'
printf '#N =1+1, "two"\tmore\033[0m\nx = 1, y = 1, rule = Life:T4,4\no!\nx = 0, y = 0\n!\n' > named.rle
for format in tsv csv json; do life-parse --info --format $format named.rle; done
life-parse --info < /dev/null
