#!/bin/sh
# One task of a Slurm array that shares many files among its tasks. Submit it again to finish what was cut short.
#
#   sbatch --array=0-15 slurm_array.sh ocr scans --out-dir text
#
# The array's indices may start anywhere, but must have no gaps.
#SBATCH --job-name=gpuimg
#SBATCH --gpus-per-node=1
#SBATCH --cpus-per-task=8
#SBATCH --requeue
set -eu
count=${SLURM_ARRAY_TASK_COUNT:?submit this with sbatch --array=0-N}
if [ $((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1)) -ne "$count" ]; then
  echo "the array's indices have gaps; submit a range such as --array=0-15" >&2
  exit 2
fi
command=$1
shift
exec gpuimg "$command" --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$count" --skip-existing \
  --threads "${SLURM_CPUS_PER_TASK:-1}" "$@"
