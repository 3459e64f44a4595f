package connectors

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommentIsTakenAndDeliveredOnceHoweverOftenItIsOffered(t *testing.T) {
	var delivered []Comment
	inbox := NewInbox(func(comments []Comment, _ []Attachment) { delivered = append(delivered, comments...) })
	first, second := Comment{ID: "1", Prompt: "One."}, Comment{ID: "2", Prompt: "Two."}
	inbox.Offer(Steering{Comments: []Comment{first, second}})
	<-inbox.Changed()
	m := inbox.Take()
	require.NotNil(t, m)
	assert.Contains(t, m.Text, "One.\n\nTwo.")

	inbox.Offer(Steering{Comments: []Comment{{ID: "1", Prompt: "Edited."}, second}})
	assert.Empty(t, inbox.Changed())
	assert.Nil(t, inbox.Take())
	m.Delivered()
	m.Delivered()
	assert.Equal(t, []Comment{first, second}, delivered)
}

func TestCommentInterruptsOnceAndOnlyUntilItIsDelivered(t *testing.T) {
	inbox := NewInbox(func([]Comment, []Attachment) {})
	inbox.Offer(Steering{Comments: []Comment{{ID: "1"}, {ID: "2"}}})
	m := inbox.Take()
	assert.False(t, m.Now)

	inbox.Offer(Steering{Comments: []Comment{{ID: "1", Now: true}, {ID: "2"}}})
	assert.True(t, inbox.Urgent())
	assert.False(t, inbox.Urgent())

	m.Delivered()
	inbox.Offer(Steering{Comments: []Comment{{ID: "2", Now: true}}})
	assert.False(t, inbox.Urgent())
}

func TestAttachmentWaitsForAComment(t *testing.T) {
	inbox, files := NewInbox(nil), []Attachment{{ID: "a", Prompt: "A file.", Image: &Image{ID: "a"}}}
	inbox.Offer(Steering{Attachments: files})
	assert.Nil(t, inbox.Take())
	inbox.Offer(Steering{Comments: []Comment{{ID: "1"}}, Attachments: files})
	assert.Len(t, inbox.Take().Images, 1)
	inbox.Offer(Steering{Comments: []Comment{{ID: "2"}}, Attachments: files})
	assert.Empty(t, inbox.Take().Images)
}

func TestCommentEarnsAnAgentThatHasConcludedAnotherTurnUntilTheInboxIsClosed(t *testing.T) {
	inbox := NewInbox(nil)
	turns := Request{Inbox: inbox, Progress: func() Progress { return Progress{Concluded: true} }}.Turns(func(Event) {})
	inbox.Offer(Steering{Comments: []Comment{{ID: "1", Prompt: "One more thing."}}})
	assert.Contains(t, turns.After(Background{}).Message().Text, "One more thing.")

	inbox.Close()
	inbox.Offer(Steering{Comments: []Comment{{ID: "2"}}})
	assert.Equal(t, Next{}, turns.After(Background{}))
}
