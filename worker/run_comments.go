package worker

import (
	"strings"

	"github.com/agentco/agentco/connectors"
)

// offerComments gives the connector the comments that the app has last sent. The app sends a comment
// until it has stored its Delivery, and the inbox hands it out once. So no crash of the app loses or repeats one.
func (r *run) offerComments() { r.inbox.Offer(r.folder.permits().Steering) }

// noteDelivery journals what the CLI has taken. That is never left out for the size of the output.
func (r *run) noteDelivery(comments []connectors.Comment, attachments []connectors.Attachment) {
	var delivery Delivery
	var bodies []string
	for _, comment := range comments {
		delivery.CommentIDs, bodies = append(delivery.CommentIDs, comment.ID), append(bodies, comment.Body)
	}
	for _, attachment := range attachments {
		delivery.AttachmentIDs = append(delivery.AttachmentIDs, attachment.ID)
	}
	delivery.Text = r.clean.text(strings.Join(bodies, "\n\n"))
	// After a failed write the journal keeps the record in memory, and tries again.
	_ = r.journal.append(Record{Delivery: &delivery}, true)
}
