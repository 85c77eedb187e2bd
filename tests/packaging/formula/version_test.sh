#!/usr/bin/env bash
# version_test.sh VERSION: the formula's version is the header's, and each commit raises its revision.
# Homebrew is played by a class that prints those two, and ignores the rest.
set -euo pipefail
command -v ruby >/dev/null || exit 77
checkout=$(cd "$(dirname "$0")/../../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

version_of() {
  ruby - "$1" <<'END'
require "pathname"
class Requirement
  def self.method_missing(*) = self
end
class Formula < Requirement
  def self.test = nil
  def self.version(text) = print(text)
  def self.revision(number) = print("_", number)
end
class Tap < Requirement; end
class Utils < Requirement
  def self.popen_read(*command) = IO.popen(command, &:read)
end
load ARGV[0]
END
}

mkdir -p "$work"/tap/{formula,include} "$work/Cellar/gpuimg/1.0.0_7/.brew"
cd "$work/tap"
cp "$checkout/include/gpuimg.h" include
cp "$checkout/formula/gpuimg.rb" formula
cp formula/gpuimg.rb ../Cellar/gpuimg/1.0.0_7/.brew
git init --quiet
set -x
for commit in 1 2; do
  git -c user.name=Test -c user.email=test@example.org commit --quiet --allow-empty --message "$commit"
  test "$(version_of "$PWD/formula/gpuimg.rb")" = "$1_$commit"
done
test "$(version_of "$work/Cellar/gpuimg/1.0.0_7/.brew/gpuimg.rb")" = 1.0.0_7
