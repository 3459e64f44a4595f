package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agentco/agentco/db/model"
)

func countOf(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// inWords never gives an unknown cost as zero.
func (s agentSpend) inWords() string {
	parts := []string{countOf(s.Runs, "run")}
	if s.Tokens > 0 {
		parts = append(parts, model.UnitTokens.Amount(float64(s.Tokens)))
	}
	if s.CostUSD != nil {
		cost := fmt.Sprintf("$%.2f", *s.CostUSD)
		if cost == "$0.00" && *s.CostUSD > 0 {
			cost = "under $0.01"
		} else if s.Estimated {
			cost = "about " + cost
		}
		parts = append(parts, cost)
	}
	if s.Unpriced > 0 {
		parts = append(parts, "cost unknown for "+countOf(s.Unpriced, "run"))
	}
	return strings.Join(parts, ", ")
}

func (r dayReport) headline() string {
	var parts []string
	for _, section := range r.sections {
		if section.heading == "Documents" {
			parts = append(parts, countOf(len(section.lines), "document")+" "+section.tally)
		} else {
			parts = append(parts, fmt.Sprintf("%d %s", len(section.lines), section.tally))
		}
	}
	var total agentSpend
	for _, s := range r.spend {
		total.Runs, total.Unpriced, total.Tokens = total.Runs+s.Runs, total.Unpriced+s.Unpriced, total.Tokens+s.Tokens
		if s.CostUSD != nil {
			total.CostUSD, total.Estimated = new(model.OrZero(total.CostUSD)+*s.CostUSD), total.Estimated || s.Estimated
		}
	}
	if total.Runs > 0 {
		parts = append(parts, total.inWords())
	}
	return cmp.Or(strings.Join(parts, " · "), "Nothing to report")
}

// shown returns the sections with the spend, each line short and each list bounded.
func (r dayReport) shown() (sections []reportSection) {
	const mostLines, mostRunes = 100, 400
	spend := reportSection{heading: "Spend"}
	for _, s := range r.spend {
		spend.lines = append(spend.lines, reportLine{s.Name, s.inWords()})
	}
	for _, section := range append(r.sections, spend) {
		short := reportSection{heading: section.heading}
		for _, line := range section.lines[:min(len(section.lines), mostLines)] {
			short.lines = append(short.lines, reportLine{line.Subject, model.OneLine(line.Text, mostRunes)})
		}
		if rest := len(section.lines) - mostLines; rest > 0 {
			short.lines = append(short.lines, reportLine{Subject: fmt.Sprintf("And %d more", rest)})
		}
		if len(short.lines) > 0 {
			sections = append(sections, short)
		}
	}
	return sections
}

func (r dayReport) markdown() string {
	lines := []string{r.headline()}
	for _, section := range r.shown() {
		lines = append(lines, "", "## "+section.heading, "")
		for _, line := range section.lines {
			lines = append(lines, strings.TrimSpace("- **"+withoutMarkup(line.Subject)+"** "+withoutMarkup(line.Text)))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// plain is what search looks at. It leaves out the headings, which every digest has.
func (r dayReport) plain() string {
	var text strings.Builder
	for _, section := range r.shown() {
		for _, line := range section.lines {
			text.WriteString(line.Subject + " " + line.Text + "\n")
		}
	}
	return text.String()
}

// withoutMarkup escapes what means something within a line of markdown.
func withoutMarkup(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>&~", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}
