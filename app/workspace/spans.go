package workspace

import (
	"fmt"
	"slices"
	"strings"
)

// A task in a shared folder has a span for each of its runs. This file keeps many from costing much more than one.

// joined makes one span of those that begin where the last one ended.
func joined(spans []Span) (fewer []Span) {
	for _, span := range spans {
		if last := len(fewer) - 1; last >= 0 && fewer[last].To == span.From {
			fewer[last].To = span.To
		} else {
			fewer = append(fewer, span)
		}
	}
	return fewer
}

// rawDiffs returns what each span changes at or below a path: in turn a record of git's raw format, and its path.
func (r runner) rawDiffs(spans []Span, below string) ([][]string, error) {
	// Comparing any number at once takes two processes.
	if len(spans) > 2 {
		return r.rawDiffsAtOnce(spans, below)
	}
	diffs := make([][]string, len(spans))
	for i, span := range spans {
		var err error
		diffs[i], err = r.listDiff(span, []string{below}, "--raw")
		if err != nil {
			return nil, err
		}
	}
	return diffs, nil
}

func (r runner) rawDiffsAtOnce(spans []Span, below string) ([][]string, error) {
	pairs, err := r.treePairs(spans)
	if err != nil {
		return nil, err
	}
	var out strings.Builder
	if err := r.fed(strings.Join(pairs, "")).stream(&out, slices.Concat(diffTree, []string{"--raw", "-z", "--stdin", "--", below})...); err != nil {
		return nil, err
	}
	// Git repeats each line of its input, and then gives that pair's records.
	rest, diffs := out.String(), make([][]string, len(spans))
	for i, pair := range pairs {
		var repeated bool
		rest, repeated = strings.CutPrefix(rest, pair)
		if !repeated {
			return nil, fmt.Errorf("git did not compare %s with %s", spans[i].From, spans[i].To)
		}
		for strings.HasPrefix(rest, ":") {
			var record, path string
			record, rest, _ = strings.Cut(rest, "\x00")
			path, rest, _ = strings.Cut(rest, "\x00")
			diffs[i] = append(diffs[i], record, path)
		}
	}
	return diffs, nil
}

// treePairs returns for each span a line with the ids of its two trees.
func (r runner) treePairs(spans []Span) (pairs []string, err error) {
	var names strings.Builder
	for _, span := range spans {
		for _, end := range []string{span.From, span.To} {
			if end == "" {
				end, err = r.treeOf("")
				if err != nil {
					return nil, err
				}
			}
			names.WriteString(end + "^{tree}\n")
		}
	}
	trees, err := r.fed(names.String()).lines("cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return nil, err
	}
	for _, tree := range trees {
		if name, missing := strings.CutSuffix(tree, "^{tree} missing"); missing {
			return nil, fmt.Errorf("git no longer has the checkpoint %s", name)
		}
	}
	for pair := range slices.Chunk(trees, 2) {
		pairs = append(pairs, strings.Join(pair, " ")+"\n")
	}
	return pairs, nil
}
