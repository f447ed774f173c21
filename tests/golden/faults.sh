echo '-- past a limit the refusal is quick, and needs little memory'
capped() { (ulimit -v 2000000 2> /dev/null || true; ulimit -t 20; fails "$@"); }
refused() { printf "$1" > bad.rle; capped life-parse bad.rle; }
refused 'x = 1, y = 1\n99999999999o!'
refused 'x = 1, y = 1, rule = R501,C0,S1,B1\no!'
refused 'x = 1, y = 1, rule = 1/2/257\no!'
refused '[M2]\n4097 0 0 0 0\n'
{ printf '@RULE Wide\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n'
  for name in a b c d; do echo "var $name={$(seq -s , 0 255)}"; done
  echo 0,a,a,b,b,c,c,d,d,1; } > Wide.rule
capped life-parse glider -r Wide
capped life-parse < <(yes '#C and so on' 2> /dev/null)
capped life-parse < <(tr '\0' b < /dev/zero 2> /dev/null)
capped life-step glider -n 2^4000
capped life-render glider --cell-size 60000 -o glider.png

echo '-- a pattern that outgrows its memory says how far it got'
for engine in tiles hashlife; do
    life-soup --seed 1 --size 64 --rule seeds | fails life-step -n 1e9 --max-memory 200K --engine $engine 2>&1 | sed 's/generation [0-9]*/generation N/'
done

echo '-- a full disk is an error, and leaves a file as it was'
echo precious > kept.rle
life-soup --seed 1 --size 500 -o large.rle
(trap '' XFSZ; ulimit -f 8; fails life-step large.rle -o kept.rle)
cat kept.rle

echo '-- input that a killed tool cut off is not taken for whole'
head -c 300 large.rle | life-parse --info | cut -f 1 > /dev/null

echo '-- an interrupted run writes what it reached, and can be resumed'
set -m
life-step large.rle --grid torus --rule 34/34 -n 1e15 --every 1e14 > reached.rle 2> said &
until grep -qs '!' reached.rle; do sleep 0.05; done
sleep 0.5
set +m
kill -INT $!
fails wait $!
sed 's/generation [0-9]*/generation N/' said
generation=$(life-parse reached.rle --info | tail -n 1 | cut -f 3)
cmp reached.rle <(life-step large.rle --grid torus --rule 34/34 -n "$generation" --every 1e14)

echo '-- any other tool that is stopped leaves no half-written file'
life-soup --seed 1 --count 1e15 -o endless.rle &
until [[ -n $(find . -name '.life-*' -size +0) ]]; do sleep 0.01; done
kill $!
fails wait $!
ls -A
