#!/usr/bin/env bash
# Has LibreOffice play the formulas of a workbook: as it was written, and with other boards as step 1.
# It needs libreoffice-calc-nogui, zip and unzip, and the tools on PATH.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

mkdir -p profile/user
cat > profile/user/registrymodifications.xcu <<'XML'
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load"><prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>
XML

# Writes NAME.rle, the whole games of the soups that the other arguments choose, and NAME.xlsx.
play() {
    life-soup --count 6 --size 5x4 "${@:2}" | life-step --to-end --every 1 > "$1.rle"
    life-render --strip "$1.rle" -o "$1.xlsx"
}

# Copies OLD.xlsx to NEW.xlsx, with the first boards of the games in NEW.xlsx. Only those cells are plain numbers.
change_step_1() {
    unzip -p "$2.xlsx" xl/worksheets/sheet1.xml | grep -oE '<c r="[A-Z0-9]+" s="[0-9]+"><v>[01]</v>' |
        sed -E 's,(.*<v>).*,s|\1[01]</v>|&|,' > changes.sed
    unzip -qo "$1.xlsx" xl/worksheets/sheet1.xml
    sed -i -f changes.sed xl/worksheets/sheet1.xml
    cp "$1.xlsx" "$2.xlsx"
    zip -q "$2.xlsx" xl/worksheets/sheet1.xml
}

# Compares the boards, the numbers of steps and the ends that LibreOffice calculates with those of NAME.rle.
check() {
    soffice "-env:UserInstallation=file://$folder/profile" --headless --convert-to xlsx --outdir calculated "$1.xlsx" > /dev/null
    soffice "-env:UserInstallation=file://$folder/profile" --headless --convert-to csv "$1.xlsx" > /dev/null
    life-diff "$1.rle" "calculated/$1.xlsx"
    diff <(life-parse --starts "$1.rle" | life-classify --columns steps,end | tail -n +2 | xargs) \
        <(grep -E '^(number of steps|end),' "$1.csv" | cut -d, -f2 | xargs)
    grep -q '^games,6,' "$1.csv"
}

for rule in B3/S23:P5,4 B36/S23:T5,4; do
    play old --seed 1 --rule "$rule"
    check old
    play new --seed 2 --rule "$rule"
    change_step_1 old new
    check new
done
