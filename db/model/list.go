package model

import "strconv"

// MaxPage is the most items that one page of a list holds.
const MaxPage = 500

// Page selects a part of a list.
type Page struct {
	// Limit is at most MaxPage, which is also what zero means.
	Limit int
	// After is the Next of the page before.
	After string
}

// Size returns how many items the page holds at most.
func (p Page) Size() int {
	if p.Limit < 1 || p.Limit > MaxPage {
		return MaxPage
	}
	return p.Limit
}

func (p Page) Bounds() (limit int, after int64, err error) {
	if p.After == "" {
		return p.Size(), 0, nil
	}
	after, err = strconv.ParseInt(p.After, 10, 64)
	if err != nil {
		return 0, 0, NoCursor(p.After)
	}
	return p.Size(), after, nil
}

// NoCursor returns the refusal of an After that no list has given out.
func NoCursor(after string) error {
	return Errorf(Invalid, "after is %q, which is not a cursor. Pass the value of next from the page before.", after)
}

// List is one page of a list.
type List[R any] struct {
	Items []R     `json:"items"`
	Next  *string `json:"next" doc:"Pass it as after to get the next page; null on the last one. A page of large items holds fewer than limit."`
}

// All reads a list to its end.
func All[R any](list func(Page) (List[R], error)) (items []R, err error) {
	for page := (Page{}); ; {
		got, err := list(page)
		items = append(items, got.Items...)
		if err != nil || got.Next == nil {
			return items, err
		}
		page.After = *got.Next
	}
}

// UpTo reads the first count items of a list, over as many pages as they take.
func UpTo[R any](count int, list func(Page) (List[R], error)) (items []R, err error) {
	for page := (Page{Limit: count}); ; {
		got, err := list(page)
		items = append(items, got.Items...)
		if err != nil || got.Next == nil || len(items) >= count {
			return items, err
		}
		page = Page{Limit: count - len(items), After: *got.Next}
	}
}

// ListOf makes a page of rows. If more follow, it has at least one.
func ListOf[R Positioned](rows []R, more bool) List[R] {
	if !more {
		return List[R]{Items: rows}
	}
	return List[R]{Items: rows, Next: new(strconv.FormatInt(rows[len(rows)-1].Position(), 10))}
}
