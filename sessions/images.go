package sessions

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // For image.Decode.
	_ "image/jpeg" // Likewise.
	"image/png"
	"net/http"
	"slices"

	"github.com/agentco/agentco/db/model"
)

// What a conversation takes of images. An image stays in it, so one that the provider refuses would
// fail every later request too. These limits are within the strictest providers'.
const (
	// maxImageBytes is 5 MB in base64.
	maxImageBytes = 3_750_000
	maxImageSide  = 8000
	// With more images than maxImages, Anthropic takes only 2,000 pixels a side.
	maxImages = 20
	// maxImagesBytes is 16 MB in base64, which leaves room for the text in a request of 20 MB.
	maxImagesBytes = 12_000_000
)

var errDamaged = errors.New("it is damaged")

// Image is an attachment as a model is shown it.
type Image struct {
	MediaType string
	Content   []byte
	// Converted is set if Content is not the attachment's own.
	Converted bool
}

// IsImage reports whether a file begins as a PNG, a JPEG, a GIF or a WebP does.
func IsImage(content []byte) bool {
	return slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, http.DetectContentType(content))
}

// Gallery is the images of one conversation.
type Gallery []model.ShownAttachment

// Has reports whether an attachment is one of them.
func (g Gallery) Has(attachmentID string) bool {
	return slices.ContainsFunc(g, func(shown model.ShownAttachment) bool { return shown.AttachmentID == attachmentID })
}

// Admit returns a file for which IsImage holds as the model is to see it, or why it cannot. A file that
// the gallery has already takes no further room.
func (g Gallery) Admit(file model.InputFile) (Image, error) {
	count, room := 0, int64(maxImagesBytes)
	for _, shown := range g {
		if shown.AttachmentID != file.ID {
			count, room = count+1, room-shown.ImageBytes
		}
	}
	if count >= maxImages {
		return Image{}, fmt.Errorf("this conversation has %d images already", maxImages)
	}
	img, err := readImage(file.Content)
	if err != nil {
		return Image{}, err
	}
	if int64(len(img.Content)) > room {
		return Image{}, fmt.Errorf("the images of this conversation would be over %d MB", maxImagesBytes/1_000_000)
	}
	return img, nil
}

func readImage(content []byte) (Image, error) {
	img := Image{MediaType: http.DetectContentType(content), Content: content}
	if err := checkBytes(content); err != nil {
		return img, err
	}
	if img.MediaType == "image/webp" {
		return img, checkWebP(content)
	}
	// The size is checked first, since decoding takes memory for every pixel.
	config, _, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return img, errDamaged
	}
	if err := checkSides(config.Width, config.Height); err != nil {
		return img, err
	}
	pixels, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return img, errDamaged
	}
	if img.MediaType != "image/gif" {
		return img, nil
	}
	// Not every provider takes a GIF, or one that moves. All take its first frame as a PNG.
	var converted bytes.Buffer
	if err := png.Encode(&converted, pixels); err != nil {
		return img, errDamaged
	}
	return Image{MediaType: "image/png", Content: converted.Bytes(), Converted: true}, checkBytes(converted.Bytes())
}

func checkBytes(content []byte) error {
	if len(content) > maxImageBytes {
		return fmt.Errorf("it is over %.2f MB", maxImageBytes/1e6)
	}
	return nil
}

func checkSides(width, height int) error {
	if min(width, height) < 1 {
		return errDamaged
	}
	if max(width, height) > maxImageSide {
		return fmt.Errorf("it is over %d pixels wide or high", maxImageSide)
	}
	return nil
}

// checkWebP goes by the header alone, since the standard library cannot decode this format. Each of its
// three kinds has the sides in its first chunk.
func checkWebP(content []byte) error {
	const headerSize, riffSize, fourteenBits, threeBytes = 30, 8, 1<<14 - 1, 1<<24 - 1
	number := func(at int) int { return int(binary.LittleEndian.Uint32(content[at:])) }
	if len(content) < headerSize || number(4) > len(content)-riffSize {
		return errDamaged
	}
	switch string(content[12:16]) {
	case "VP8 ":
		return checkSides(number(26)&fourteenBits, number(26)>>16&fourteenBits)
	case "VP8L":
		return checkSides(number(21)&fourteenBits+1, number(21)>>14&fourteenBits+1)
	case "VP8X":
		return checkSides(number(24)&threeBytes+1, number(26)>>8&threeBytes+1)
	}
	return errDamaged
}
