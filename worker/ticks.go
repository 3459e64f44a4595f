package worker

import "time"

// Tick returns how often to send a heartbeat and to check some limits. It is a tenth of the shortest
// limit, but at least 10 ms and at most a second.
func Tick(limits ...time.Duration) time.Duration {
	tick := time.Second
	for _, limit := range limits {
		tick = min(tick, limit/10)
	}
	return max(tick, 10*time.Millisecond)
}

// Silence measures, in ticks, how long a value has not changed.
type Silence struct {
	last   int64
	length time.Duration
}

// Observe notes the value after a tick, and returns how long it has been the same.
func (s *Silence) Observe(value int64, tick time.Duration) time.Duration {
	s.length += tick
	if value != s.last {
		s.last, s.length = value, 0
	}
	return s.length
}
