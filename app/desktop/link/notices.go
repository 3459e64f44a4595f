package link

import (
	"context"
	"strconv"
	"time"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// FollowNotices calls tell for each thing that needs the person, from whichever app there is, until ctx ends.
func (l *Link) FollowNotices(ctx context.Context, tell func(model.Notice)) {
	for after := int64(0); ctx.Err() == nil; {
		if found, err := l.Connect(ctx); err == nil {
			c := client.New(found)
			_ = c.Follow(ctx, "/events", after, func(event model.Event) (bool, error) {
				if event.Type == "ready" || event.Type == "resync" {
					after = event.ID
				}
				if event.ID <= after {
					return false, nil
				}
				notices, err := client.Get[model.Notices](ctx, c, "/notices?after="+strconv.FormatInt(after, 10))
				for _, notice := range notices.Items {
					if notice.Type == model.NoticeNeedsYou {
						tell(notice)
					}
				}
				after = max(after, notices.Cursor)
				return err != nil, err
			})
		}
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
		}
	}
}
