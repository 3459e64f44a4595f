#!/bin/sh
# Joins the counts of "make cover", prints each package's share, and writes a page that shows the lines.
set -eu
cover=$1

go tool covdata textfmt -i "$cover/counts" -o "$cover/profile"
go tool covdata percent -i "$cover/counts"
go tool cover -func "$cover/profile" | tail -n 1
go tool cover -html "$cover/profile" -o "$cover/index.html"
echo "The lines: $cover/index.html"
