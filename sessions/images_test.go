package sessions

import (
	"bytes"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func pngOf(t *testing.T, width, height int) []byte {
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))))
	return encoded.Bytes()
}

// webPOf is the header of an extended WebP, whose sides are stored less one.
func webPOf(width int) []byte {
	return append([]byte("RIFF\x16\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x00\x00\x00\x00"), byte(width-1), byte((width-1)>>8), 0, 9, 0, 0)
}

func TestImageGoesToTheModelInAFormatThatEveryProviderTakes(t *testing.T) {
	var asJPEG, asGIF bytes.Buffer
	require.NoError(t, jpeg.Encode(&asJPEG, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	require.NoError(t, gif.Encode(&asGIF, image.NewGray(image.Rect(0, 0, 4, 4)), nil))
	for _, row := range []struct {
		content   []byte
		mediaType string
		converted bool
	}{
		{pngOf(t, maxImageSide, 1), "image/png", false},
		{asJPEG.Bytes(), "image/jpeg", false},
		{webPOf(maxImageSide), "image/webp", false},
		{asGIF.Bytes(), "image/png", true},
	} {
		require.True(t, IsImage(row.content))
		img, err := Gallery{}.Admit(model.InputFile{Name: "notes.txt", Content: row.content})
		require.NoError(t, err)
		assert.Equal(t, row.mediaType, img.MediaType)
		assert.Equal(t, row.converted, img.Converted)
		assert.Equal(t, row.converted, !bytes.Equal(row.content, img.Content))
	}
	assert.False(t, IsImage([]byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)))
}

func TestImageThatAProviderWouldRefuseIsKeptOut(t *testing.T) {
	small := pngOf(t, 64, 64)
	for _, row := range []struct {
		gallery Gallery
		content []byte
		why     string
	}{
		{nil, pngOf(t, 1, maxImageSide+1), "over 8000 pixels"},
		{nil, webPOf(maxImageSide + 1), "over 8000 pixels"},
		{nil, slices.Concat(small, make([]byte, maxImageBytes)), "over 3.75 MB"},
		{nil, small[:len(small)-20], "damaged"},
		{nil, webPOf(10)[:20], "damaged"},
		{slices.Repeat(Gallery{{AttachmentID: "other", ImageBytes: 1}}, maxImages), small, "has 20 images"},
		{Gallery{{AttachmentID: "other", ImageBytes: maxImagesBytes - 1}}, small, "over 12 MB"},
	} {
		_, err := row.gallery.Admit(model.InputFile{ID: "new", Content: row.content})
		assert.ErrorContains(t, err, row.why)
	}
}
