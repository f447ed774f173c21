for style in ascii blocks braille; do life-render gosper-gun --style $style; done
life-render glider --view -2,1,6x3
life-render gosper-gun --fit 12x9
life-step diehard -n 130 | life-render

echo '-- piped text is not scaled'
life-soup --size 3000x300 --density 1 | life-render | tail -n +2 | wc -c | tr -d ' '
