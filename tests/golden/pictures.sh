for style in ascii blocks braille; do life-render gosper-gun --style $style; done
life-render glider --view -2,1,6x3
life-render gosper-gun --fit 12x9
life-step diehard -n 130 | life-render

echo '-- piped text is not scaled'
life-soup --size 3000x300 --density 1 | life-render | tail -n +2 | wc -c | tr -d ' '

echo '-- -n draws the same as life-step --every 1'
life-render blinker -n 1
for flags in '' --strip --plot '--to gif' '--to svg'; do
  for pattern in 'glider toad' strobe-ship margolus-ship glider-4555 line-30 'glider --grid torus:5x5'; do
    cmp <(life-render $pattern -n 5 $flags) <(life-step $pattern -n 5 --every 1 | life-render $flags)
  done
done
life-render glider -n 2^100 | head -n 1
fails life-render glider -n 2^5000

echo '-- hints'
life-render glider -o glider.gif
life-render glider -n 1 -o glider.gif
life-soup --seed 1 | fails life-stats
fails life-soup --grid hex
