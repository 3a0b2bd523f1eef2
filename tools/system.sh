# shellcheck shell=bash
# Talking to the user, and installing system packages.

say() { printf 'ainekio: %s\n' "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

has() { command -v "$1" >/dev/null; }

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
  local log=$1
  shift
  "$@" >"$log" 2>&1 && return
  tail -n 60 "$log" >&2
  fail "that step failed; its whole output is in $log"
}

# need_packages NAME...: installs the Debian packages that are missing, or prints the line that would.
need_packages() {
  local installed name missing=() as_root=()
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for name in "$@"; do
    grep -qxF "installed $name" <<<"$installed" || missing+=("$name")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if has sudo && { sudo -n true 2>/dev/null || { [[ -t 0 ]] && say "needs: ${missing[*]}" && sudo -v; }; }; then
      as_root=(sudo)
    else
      say "system packages are missing and this user may not install them. Run this, then try again:"
      echo "sudo apt-get update && sudo apt-get install -y ${missing[*]}" >&2
      exit 1
    fi
  fi
  say "installing system packages: ${missing[*]}"
  # One unreachable third-party source fails the update, yet need not stop the installation.
  "${as_root[@]}" apt-get update >"$WORK/apt-update.log" 2>&1 || true
  quietly "$WORK/apt.log" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}
