name() { life-parse "$@" | sed -n 's/^#N //p'; }
mkdir first second toad
printf '#N in first\no!' > first/glider.rle
printf '#N in second\no!' > second/glider.rle
printf '#N only in second\no!' > second/mine

name glider Gosper_Gun.rle xq4_153 toad
export LIFE_PATH=$PWD/first:$PWD/second
name glider mine
printf '#N here\no!' > glider.rle
name glider glider.rle
printf '#N piped\no!' | name block - block

fails life-parse gldier
fails life-parse zzz
fails life-parse ./block
fails life-parse first
touch empty.rle
fails life-parse empty.rle
