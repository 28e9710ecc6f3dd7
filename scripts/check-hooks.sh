#!/bin/sh
# The usual linters and type checkers of the hooks' languages.
set -eu
cd "$(dirname "$0")/../hooks"
ruff format --check python
ruff check python
mypy python
unformatted=$(gofmt -l go)
[ -z "$unformatted" ] || { echo "Not formatted: $unformatted" && exit 1; }
(cd go && go vet ./...)
classes=$(mktemp -d)
trap 'rm -rf "$classes"' EXIT
javac --release 8 -Xlint:all,-options -Werror -sourcepath jvm/stubs -d "$classes" jvm/methodatlas/*.java
