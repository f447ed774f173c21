cp "$TESTS"/boards/* .
show() { life-parse "$@" | life-render | paste -sd ' '; }

echo '-- workbooks'
for file in plain.xlsx formulas.xlsx titled.xlsx marks.xlsx sheets.xlsx row.xlsx frame.ods old.xls; do show $file; done
for file in typo.xlsx unsaved-formula.xlsx far-apart.xlsx repeats.ods; do fails life-parse $file; done

echo '-- images'
show pixels.png
show < bitmap.pbm
for flags in '' '--theme dark' '--theme colour-blind' '--cell-size 1' '--cell-size 5' '--cell-size 9 --no-grid-lines --theme dark'; do
    life-render pulsar $flags --to png | life-parse --to apgcode
done
for name in block blinker; do life-render $name --to png | life-parse --to apgcode; done
life-render glider --caption -o captioned.png
fails life-parse captioned.png

echo '-- a pattern with its rule, in a zip archive or in one file'
life-step bundle.zip -n 2 | life-parse --info | cut -f 2,4
printf 'x = 1, y = 1, rule = Seeds\nB!\n@RULE Seeds\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,2,0,0,0,1\n' > own.rle
life-step own.rle | life-parse --info | cut -f 2,4

echo '-- the live mark'
printf 'XOX\nXOX\nXOX\n' > letters.txt
life-step letters.txt > /dev/null
life-step letters.txt --live O | life-render

echo '-- several files lend their names'
printf '1,1\n1,1\n' > anna.csv
printf '1,0\n0,1\n' > ben.csv
life-classify anna.csv ben.csv glider | cut -f 1,3

echo '-- the name of the output chooses the format'
printf '0,1,0\n0,1,0\n0,1,0\n' | life-step -o next.csv
life-edit next.csv --turn 90 -o turned.cells
cat next.csv turned.cells

echo '-- games as rows of boards'
{ printf '#N =1+1, "a"\nx = 3, y = 1\n3o!\n' | life-step --every 1; life-step next.csv --every 1; } | life-render --strip -o games.csv
cat games.csv
life-parse games.csv --info | cut -f 1,2,4

echo '-- marks and trails are not live cells'
printf 'x = 3, y = 3, rule = LifeHistory\n.A$2.A$3A!\n' | life-step -n 8 > run.rle
life-parse run.rle --to cells 2> /dev/null
life-parse run.rle --to mc | life-parse --rule HighLife
