(
set -eu
export LC_ALL=C TZ=UTC
work=$(mktemp -d); trap 'rm -r "$work"' EXIT
sha() { sha256sum | cut -c1-64; }
rules() { jq -j "$1" rules.json; }
proof() { jq -j "$1" proof.json; }
check() { [ "$2" = "$3" ] || { echo "WRONG: $1"; exit 1; }; echo "ok: $1"; }

version=$(rules .version)
rules_sha=$(sha < rules.json)
entrants_sha=$(sha < entrants.txt)
check "version $version" "$version" "$(proof .version)"
check "rules.json $rules_sha" "$rules_sha" "$(proof .rules_sha256)"
check "entrants.txt $entrants_sha" "$entrants_sha" "$(proof .entrants_sha256)"

if [ "$(rules .chance.kind)" = sealed ]; then
  check "the secret" "$(proof .chance.secret | sha)" "$(rules .chance.commitment)"
  chance() { proof '.chance.secret + "\n" + .chance.witness'; }
else
  chain=52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971
  round=$(rules '((.closes_at | fromdate) + 60 - 1692803367) / 3 | ceil + 1')
  check "the round" "$chain $round" "$(rules '"\(.chance.chain) \(.chance.round)"')"
  echo "NOT CHECKED: that https://api.drand.sh/$chain/public/$round"
  echo "has the signature $(proof '.chance.signature | @json')"
  chance() { printf %s "$(proof .chance.signature | xxd -r -p | sha)"; }
fi
seed=$({ printf 'potluck-draw-v%s\n%s\n%s\n' "$version" "$rules_sha" "$entrants_sha"; chance; } | sha)
check "the seed" "$seed" "$(proof .seed)"

tickets() {
  while read -r number chances; do
    if [ "$version" = 1 ]; then endings=$number; else endings=$(seq -f "$number:%g" "$chances"); fi
    echo "$endings" | while read -r ending; do
      echo "$(printf %s "$seed:$1:$ending" | sha) $number"
    done
  done < entrants.txt
}
take() {
  if [ "$(rules .one_prize_each)" = true ]; then had=$work/had; else had=$work/had$1; fi
  echo nobody >> "$had"
  grep -vxFf "$had" "$work/queue$1" | head -n "$2" > "$work/taken"
  tee -a "$had" "$work/holders$1" < "$work/taken"
}

last=$(rules '.prizes | length - 1')
for prize in $(seq 0 "$last"); do
  tickets "$prize" | sort | awk '!seen[$2]++ { print $2 }' > "$work/queue$prize"
  winners=$(take "$prize" "$(rules ".prizes[$prize].count")")
  check "the winners of prize $prize" "$winners" "$(jq ".winners[$prize][]" proof.json)"
done

jq -r '.replacements[] | [.prize, .out, .in] | map(numbers | tostring) | join(" ")' proof.json > "$work/changes"
while read -r prize out successor; do
  check "$out held prize $prize" "$out" "$(grep -xF "$out" "$work/holders$prize")"
  grep -vxF "$out" "$work/holders$prize" > "$work/rest" || true
  mv "$work/rest" "$work/holders$prize"
  check "${successor:-nobody} was next" "$successor" "$(take "$prize" 1)"
done < "$work/changes"

for prize in $(seq 0 "$last"); do
  echo "$(rules ".prizes[$prize].name | @json"): $(paste -sd ' ' "$work/holders$prize")"
done
)
