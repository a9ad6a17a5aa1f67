# Sourced by the other scripts.

# install_missing PACKAGE:COMMAND...
# Installs, with apt, each package whose command is missing. Fails if it can't.
install_missing() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    command -v "${pair#*:}" > /dev/null || missing+=("${pair%%:*}")
  done
  [ ${#missing[@]} -eq 0 ] && return
  command -v apt-get > /dev/null || { echo "Missing: ${missing[*]}" >&2; return 1; }
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  echo "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
