life-parse glider.rle | life-step -n 4 | life-render
life-step glider -n 5 --every 2
life-step diehard -n 130
life-step r-pentomino -n 1103 | life-parse --info
life-step replicator -n 12 | life-render

echo '-- on a torus a glider comes home, and on a plane it turns into a block'
life-step glider --grid torus:6x6 -n 24 | life-render
life-step glider --grid plane:6x6 -n 24 | life-render

echo '-- far apart, far away and late'
echo 'bo999999999999bo$2bo999999999999bo$3o999999999997b3o!' | life-step -n 1e15
printf '#CXRLE Gen=4294967295\n3o!' | life-step -n 2^63
