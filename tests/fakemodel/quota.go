package fakemodel

import (
	"net/http"
	"strconv"
	"time"
)

// Quota is how much of a subscription is used. A window without a ResetAt is not reported.
type Quota struct {
	FiveHours, Week Window
}

// Window is one period of a Quota.
type Window struct {
	UsedPercent float64
	ResetAt     time.Time
}

// SetQuota sets the quota that every answer reports from now on.
func (s *Server) SetQuota(quota Quota) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota = quota
}

// reportQuota sets the headers of both Anthropic and OpenAI. Each CLI reads only its own.
func (s *Server) reportQuota(header http.Header) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota.FiveHours.report(header, "5h", "Primary", 5*60)
	s.quota.Week.report(header, "7d", "Secondary", 7*24*60)
}

func (w Window) report(header http.Header, anthropicName, codexName string, minutes int) {
	if w.ResetAt.IsZero() {
		return
	}
	reset := strconv.FormatInt(w.ResetAt.Unix(), 10)
	header.Set("Anthropic-Ratelimit-Unified-Status", "allowed")
	header.Set("Anthropic-Ratelimit-Unified-"+anthropicName+"-Utilization", encode(w.UsedPercent/100))
	header.Set("Anthropic-Ratelimit-Unified-"+anthropicName+"-Reset", reset)
	header.Set("X-Codex-"+codexName+"-Used-Percent", encode(w.UsedPercent))
	header.Set("X-Codex-"+codexName+"-Window-Minutes", strconv.Itoa(minutes))
	header.Set("X-Codex-"+codexName+"-Reset-At", reset)
}
