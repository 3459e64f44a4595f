package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"time"

	"github.com/agentco/agentco/app/qrcode"
	"github.com/agentco/agentco/db/model"
)

// BrowserLink opens the page in a browser.
type BrowserLink struct {
	URL string `json:"url" doc:"Good for one use within ten minutes."`
}

// PairingFields describe a phone to be paired.
type PairingFields struct {
	Name string `json:"name,omitempty" doc:"The name of its token; by default Phone."`
}

// Pairing lets one phone in, by its link or by its code.
type Pairing struct {
	URL       string    `json:"url" doc:"What the QR code holds."`
	Code      string    `json:"code" doc:"The same, to be typed."`
	Picture   string    `json:"picture" doc:"The QR code, as the data: URL of an SVG."`
	ExpiresAt time.Time `json:"expiresAt"`
}

type browserLinkQuery struct {
	Public bool `query:"public" doc:"At the publicUrl, for a browser on another computer."`
}

// pairingRoutes let browsers in. A link has its code in the fragment, where that reaches no proxy, no log and no Referer.
func (a *api) pairingRoutes() {
	handle(a, route{"POST /browser-links", "create-browser-link", "Make a single-use link to the page, which gives an admin token", admins, http.StatusCreated}, a.linkBrowser)
	handle(a, route{"POST /pairings", "create-pairing", "Make a single-use QR code, which gives a phone its token", admins, http.StatusCreated}, a.pairPhone)
	handle(a, route{"POST /browser-sessions", "create-browser-session", "Trade the code of a link or a pairing for a token", linkHolders, http.StatusCreated},
		func(ctx context.Context, _ *struct{}) (IssuedToken, error) {
			return a.issue(ctx, callerOf(ctx).promised)
		})
}

func (a *api) linkBrowser(_ context.Context, in *browserLinkQuery) (BrowserLink, error) {
	address := a.URL
	if in.Public {
		address = a.Settings.Get().PublicURL
	}
	if address == "" {
		return BrowserLink{}, noPublicURL()
	}
	code := rand.Text()
	a.links.issue(code, TokenFields{Name: "Browser", Scopes: []model.Scope{model.ScopeAdmin}})
	return BrowserLink{URL: address + "/#link=" + code}, nil
}

func (a *api) pairPhone(_ context.Context, in *struct{ Body *PairingFields }) (Pairing, error) {
	name := cmp.Or(cmp.Or(in.Body, &PairingFields{}).Name, "Phone")
	// Now, and not when the phone has used the code up.
	if err := model.CheckName("name", &name); err != nil {
		return Pairing{}, err
	}
	address := a.Settings.Get().PublicURL
	if address == "" {
		return Pairing{}, noPublicURL()
	}
	code := newPairingCode()
	url := address + "/#pair=" + code
	picture, err := qrcode.New(url)
	if err != nil {
		return Pairing{}, err
	}
	expiry := a.links.issue(code, TokenFields{Name: name, Scopes: []model.Scope{model.ScopePhone}})
	return Pairing{
		URL: url, Code: code, ExpiresAt: expiry.UTC(),
		Picture: "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString([]byte(picture.SVG())),
	}, nil
}

func noPublicURL() error {
	return model.Errorf(model.Conflict, `Another device needs the HTTPS address of your proxy or tunnel. Set it in Settings, or with "agentco settings edit --public-url ADDRESS".`)
}
