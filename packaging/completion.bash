# shellcheck shell=bash
# Completes commands and options from the program's own --help, and file names elsewhere.

_idlens() {
  local program=${1/#\~/$HOME} commands=() help word
  help=$("$program" --help 2>/dev/null)
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $help == *$'\nSubcommands:'*$'\n  '"$word "* ]] || continue
    commands+=("$word")
    help=$("$program" "${commands[@]}" --help 2>/dev/null)
  done

  local words
  if [[ $2 == -* ]]; then
    words=$(grep -oE -- '--[a-z-]+' <<<"$help")
  elif [[ $3 =~ ^--[a-z-]+$ ]]; then
    words=$(sed -n "s/^  $3 TEXT:{\([a-z,]*\)}.*/\1/p" <<<"$help" | tr , ' ')
  else
    words=$(sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]\+\) .*/\1/p' <<<"$help")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2" | sort -u)
}

complete -o default -F _idlens idlens
