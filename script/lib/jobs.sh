# shellcheck shell=bash
# Runs stages side by side, and tells what each one cost.

TIMEFORMAT='Took %0R s, and %0U + %0S s of CPU time'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Background commands ignore Ctrl-C.
trap 'kill 0' INT
job_names=()
job_processes=()
failed=

# in_background NAME COMMAND...: starts it. `collect` shows its output.
in_background() {
  job_names+=("$1")
  shift
  (time "$@") >"$scratch/${#job_names[@]}.log" 2>&1 &
  job_processes+=($!)
}

# Waits for the background commands, and adds the names of those that failed to $failed.
collect() {
  local i
  for i in "${!job_names[@]}"; do
    wait "${job_processes[i]}" || failed+=" '${job_names[i]}'"
    printf '\n== %s\n' "${job_names[i]}"
    cat "$scratch/$((i + 1)).log"
  done
  job_names=()
  job_processes=()
}
