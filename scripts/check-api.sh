#!/bin/sh
# Compare every public package with its record in scripts/api, through apidiff.
# Any difference fails, since an addition is protected only once it is recorded.
set -eu
cd "$(dirname "$0")/.."

case "${1-}" in
"" | --write) ;;
*)
	echo "usage: scripts/check-api.sh [--write]    (--write rewrites the record)" >&2
	exit 2
	;;
esac

apidiff=$(go -C scripts/tools tool -n apidiff)
module=$(go list -m)
all=$(go list -f '{{if and (ne .Name "main") .GoFiles}}{{.ImportPath}}{{end}}' ./...)
packages=$(echo "$all" | grep -Ev "/internal(/|\$)|^$module/bench")

record_of() {
	echo "scripts/api/$(echo "capy${1#"$module"}" | tr / .).export"
}

if [ "${1-}" = --write ]; then
	rm -rf scripts/api
	mkdir scripts/api
	for package in $packages; do
		# Without -trimpath, the record would hold the path of this checkout.
		GOFLAGS="${GOFLAGS-} -trimpath" "$apidiff" -w "$(record_of "$package")" "$package"
	done
	exit
fi

status=0
for record in scripts/api/*.export; do
	package=$module$(basename "$record" .export | sed 's/^capy//' | tr . /)
	changes=$("$apidiff" "$record" "$package")
	if [ -n "$changes" ]; then
		printf '%s\n%s\n' "$package" "$changes"
		status=1
	fi
done
for package in $packages; do
	if [ ! -f "$(record_of "$package")" ]; then
		echo "$package has no record"
		status=1
	fi
done
if [ $status != 0 ]; then
	echo "The public API has changed. Undo what is incompatible, and record the rest with scripts/check-api.sh --write." >&2
fi
exit $status
