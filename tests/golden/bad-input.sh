refused() { printf "$1" > bad.rle; fails life-parse bad.rle; }
refused 'x = 1, y = 1, rule = GardenPond\no!'
refused 'x = 3, y = 3\nbo$\n2b?o!'
refused 'x = 3, y = 3\n1000000000000000000o!'
refused '\037\213\010\000\000\000\000\000\000\003\253\120\260'
refused '0,1\n1,l\n'

refused '[M2]\n4 0 0 7 0\n'
refused 'x = 1, y = 1, rule = B3/S23:K8*,8*\no!'

echo '-- the records before it are written, beside a file and not over it'
printf 'x = 1, y = 1\no!\nx = 1, y = 1\n?!' > half.rle
fails life-step -n 0 half.rle -o /dev/stdout
echo precious > kept.rle
fails life-step half.rle -o kept.rle
fails life-step half.rle -o new.rle
fails life-step -o kept.rle < /dev/null
cat kept.rle
ls -A

echo '-- limits'
echo 'o1000000000000$o!' > tall.rle
fails life-render tall.rle
fails life-parse tall.rle --to csv
fails life-step tall.rle --engine reference
fails life-render glider --cell-size 1000000 -o glider.png
fails life-soup --size 1e9
printf '#CXRLE Pos=999999999999999990,0\nbo$2bo$3o!' | fails life-step -n 100 --engine tiles

echo '-- rules and grids'
fails life-step glider -r hihglife
fails life-step glider -r 30
fails life-soup --size 9 --grid torus:8x8
fails life-step glider --grid torus:4x4x4
fails life-step glider --grid donut
fails life-step glider --every 0
