package desktop

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyWebAndMailLinksLeaveTheWindow(t *testing.T) {
	for _, link := range []string{"https://example.com/~ada/Go_(game)?a=1&b=2#top", "http://localhost:3000", "mailto:ada@example.com"} {
		opened, err := outsideLink(link)
		assert.NoError(t, err)
		assert.Equal(t, link, opened)
	}
	for _, link := range []string{"", "file:///tmp/a.desktop", "javascript:alert(1)", "ssh://example.com", "/tmp/a", "--help", "https:/a", " https://example.com", "https://example.com/\n"} {
		_, err := outsideLink(link)
		assert.ErrorContains(t, err, "only http, https and mailto", link)
	}
}

func TestNotificationTextIsNeverMarkupOrCode(t *testing.T) {
	const body = "<b>a</b> & ]]> $(b) `c`\n\"@"
	assert.Equal(t, "&lt;b&gt;a&lt;/b&gt; &amp; ]]&gt; $(b) `c`\n\"@", literal("linux", body))
	assert.Equal(t, "<b>a</b> & ]] > ＄(b) 'c'\n \"@", literal("windows", body))
	assert.Equal(t, body, literal("darwin", body))
}
