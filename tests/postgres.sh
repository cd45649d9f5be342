#!/usr/bin/env bash
# postgres.sh FOLDER [FSYNC]: runs a throwaway PostgreSQL until it is signalled or its parent ends. The cluster
# is made in FOLDER on first use, and listens on a socket there alone: postgresql://idlens@/postgres?host=FOLDER
# FSYNC is off unless given as on: only a power cut, or a benchmark, would tell.
set -euo pipefail
folder=$1
programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -n 1)
# PostgreSQL refuses to run as root.
run=(setpriv --pdeathsig QUIT)
if ((EUID == 0)); then
  chown nobody "$folder"
  run+=(--reuid nobody --regid nogroup --clear-groups)
fi
cd "$folder"
[[ -d data ]] ||
  "${run[@]}" "$programs/initdb" --no-sync --auth trust --username idlens --locale C --encoding UTF8 data >/dev/null
# Commits are as lax as an operator could make them, so that the store has to ask for durability itself.
exec "${run[@]}" "$programs/postgres" -D data -k "$folder" -c listen_addresses= -c synchronous_commit=off \
  -c wal_writer_delay=10s -c "fsync=${2:-off}"
