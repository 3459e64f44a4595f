package model

import "slices"

// Delivery is one notice on its way to one webhook. Those of a burst travel in one message.
type Delivery struct {
	Record
	WebhookID string         `json:"webhookId"`
	Notice    Notice         `json:"notice" db:"-"`
	Status    DeliveryStatus `json:"status"`
	Attempts  int            `json:"attempts"`
	NextAt    *Time          `json:"nextAt" format:"date-time" doc:"When it is tried next."`
	Error     string         `json:"error" doc:"Why its last attempt failed."`
	Stored    string         `json:"-" db:"notice"`
	PageURL   string         `json:"-"`
}

// WebhookFormat says what the body of a webhook's request is.
//
//agentco:enum
type WebhookFormat string

// The formats.
const (
	WebhookJSON    WebhookFormat = "json"
	WebhookText    WebhookFormat = "text"
	WebhookNtfy    WebhookFormat = "ntfy"
	WebhookSlack   WebhookFormat = "slack"
	WebhookDiscord WebhookFormat = "discord"
)

// IsService reports whether a format is that of a push or chat service. A person reads those, so a
// burst of notices is one message. A program may read the others, and gets a request for each notice.
func (f WebhookFormat) IsService() bool { return f != WebhookJSON && f != WebhookText }

// DeliveryStatus says whether a notice has reached its webhook.
//
//agentco:enum
type DeliveryStatus string

// The statuses of a delivery.
const (
	DeliveryPending   DeliveryStatus = "pending"
	DeliveryDelivered DeliveryStatus = "delivered"
	DeliveryFailed    DeliveryStatus = "failed"
)

// WebhookFields are the fields of a webhook that can be set.
type WebhookFields struct {
	URL    string               `json:"url" text:"line" doc:"An http or https address that takes a POST. It is kept with the secrets, and is empty if those cannot be read."`
	Name   string               `json:"name" doc:"By default the address's host."`
	Events JSONList[NoticeType] `json:"events" except:"test" doc:"By default both."`
	Format WebhookFormat        `json:"format" doc:"By default that of the address's service, and else json. ntfy, slack and discord get a burst as one message. text is the words alone."`
	Paused bool                 `json:"paused" doc:"What happens meanwhile is never sent."`
}

// Webhook is an address that is told of every company's notices.
type Webhook struct {
	Record
	WebhookFields
	Failing   *string `json:"failing" doc:"Why its last attempt failed, if it did."`
	Cursor    int64   `json:"-"`
	SentAt    *Time   `json:"-"`
	HeldUntil *Time   `json:"-"`
}

func (w *Webhook) Check() error {
	if len(w.Events) == 0 {
		return ErrorAt("events", "must have at least one ticked.",
			Errorf(Invalid, "events is empty. Name needs_you, done or both, or pause the webhook."))
	}
	slices.Sort(w.Events)
	w.Events = slices.Compact(w.Events)
	for _, event := range w.Events {
		if err := CheckEnum("events", event, NoticeTest); err != nil {
			return err
		}
	}
	if err := CheckName("name", &w.Name); err != nil {
		return err
	}
	return CheckEnum("format", w.Format)
}
