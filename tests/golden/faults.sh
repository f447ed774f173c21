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

echo '-- a full disk is an error, and leaves a file as it was'
echo precious > kept.rle
life-soup --seed 1 --size 500 -o large.rle
(trap '' XFSZ; ulimit -f 8; fails life-step large.rle -o kept.rle)
cat kept.rle

echo '-- so is a file size limit, and nothing is left behind'
(ulimit -f 8; fails life-step large.rle -o limited.rle)
find . -name '.life-*' -o -name limited.rle

echo '-- a stream that was cut off is an error'
head -c 300 large.rle | fails life-classify

echo '-- help that cannot be written is an error'
if [[ -e /dev/full ]]; then
    for flag in --help --version --generate=man; do ! life-step $flag > /dev/full 2> /dev/null || exit 1; done
fi

echo '-- zeros after gzip data are ignored'
{ life-parse glider | gzip; head -c 512 /dev/zero; } | life-parse | tail -n 1
