package model

// Lease is the exclusive right to a task or a folder. It has no expiry on the
// wall clock: the engine ends a holder whose heartbeat has stopped.
type Lease struct {
	// Token is higher than that of every earlier grant.
	Token     int64
	Resource  string
	Holder    string
	GrantedAt Time
	// Label names the holder for people.
	Label string
}
